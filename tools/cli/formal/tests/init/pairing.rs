//! Cfgs whose names are not a module's.

use crate::workspace::{CFG, Workspace};

#[test]
fn a_cfg_goes_with_the_longest_name_that_starts_its_own() {
    let workspace = Workspace::new();
    workspace.module("s/Ring", "Spec == TRUE").module("s/Ring_MC", "EXTENDS Ring");
    workspace.write("s/Ring_MC_live.cfg", CFG).write("s/models/RingSmall.cfg", CFG);
    let report = workspace.init("s", 0);
    assert_eq!(report.target("Ring_MC_live_check")["module"], "Ring_MC.tla");
    assert_eq!(report.target("models_RingSmall_check")["module"], "Ring.tla");
    report.assert_says("note s/Ring_MC_live.cfg", "paired with s/Ring_MC.tla");
}

#[test]
fn a_module_without_the_names_that_the_cfg_uses_is_passed_over() {
    let workspace = Workspace::new();
    workspace.module("s/Ring", "Spec == TRUE").module("s/MCRing", "EXTENDS Ring\nThree == 3");
    workspace.write("s/Ring3.cfg", "SPECIFICATION Spec CONSTANT N <- Three");
    assert_eq!(workspace.init("s", 0).target("Ring3_check")["module"], "MCRing.tla");
}

#[test]
fn two_candidates_are_named_and_neither_is_chosen() {
    let workspace = Workspace::new();
    workspace.module("s/Ring", "Spec == TRUE").module("s/MCRing", "EXTENDS Ring").write("s/Rings.cfg", CFG);
    let report = workspace.init("s", 1);
    assert_eq!(report.names(), ["MCRing", "Ring"]);
    report.assert_says("error s/Rings.cfg", "could be for s/MCRing.tla or s/Ring.tla");
}

#[test]
fn an_untranslated_algorithm_may_define_anything() {
    let workspace = Workspace::new();
    workspace.module("s/Lock", "(* --algorithm a begin skip; end algorithm *)").module("s/Other", "Spec == TRUE");
    workspace.write("s/small.cfg", CFG);
    workspace.init("s", 1).assert_says("error s/small.cfg", "s/Lock.tla or s/Other.tla");
}

#[test]
fn a_cfg_that_fits_nothing_is_reported() {
    let workspace = Workspace::new();
    workspace.module("s/a/Ring", "").write("s/a/small.cfg", CFG).write("s/b/lost.cfg", CFG);
    workspace.write("s/a/setup.cfg", "[metadata]\n");
    let report = workspace.init("s", 1);
    assert_eq!(report.names(), ["a_Ring"]);
    report.assert_says("error s/a/small.cfg", "no module near it has all the names");
    report.assert_says("error s/b/lost.cfg", "no module in its directory or above");
    report.assert_says("error s/a/setup.cfg", "cannot be read");
}

#[test]
fn a_module_may_hold_its_own_cfg() {
    let workspace = Workspace::new();
    workspace.write("s/Ring.tla", format!("---- MODULE Ring ----\n====\n---- CONFIG Ring ----\n{CFG}====\n"));
    assert_eq!(workspace.init("s", 0).target("Ring_check")["config"], "Ring.tla");
}
