//! The entries of `accept` that keep a project passing.

use crate::workspace::Workspace;

const MODEL: &str = "EXTENDS TLC\nCONSTANT N\nSpec == Draw\nDraw ==\n  RandomElement({1})\nCalm == TRUE\n\
                     Safe == [][Calm]_x\nSoon == <>Calm\nLive ==\n  /\\ Safe\n  /\\ Soon\nTHEOREM Safe => <>Calm";

fn accepted(cfg: &str) -> Vec<String> {
    let workspace = Workspace::new();
    workspace.module("s/M", MODEL).write("s/M.cfg", cfg);
    let report = workspace.init("s", 0);
    report.target("M_check")["accept"].as_object().into_iter().flat_map(|accept| accept.keys().cloned()).collect()
}

#[test]
fn only_the_doubts_that_a_cfg_can_raise_are_accepted() {
    let table: [(&str, &[&str]); 7] = [
        ("SPECIFICATION Calm PROPERTY Live", &[]),
        ("SPECIFICATION Calm PROPERTY Safe CONSTRAINT Calm VIEW Calm SYMMETRY Calm", &[]),
        ("SPECIFICATION Calm PROPERTY Live CONSTRAINT Calm", &["liveness_under_constraint"]),
        (
            "SPECIFICATION Calm PROPERTY Live VIEW Calm SYMMETRY Calm",
            &["liveness_under_view", "liveness_with_symmetry"],
        ),
        ("SPECIFICATION Spec", &["random_choice"]),
        ("SPECIFICATION Calm CHECK_DEADLOCK FALSE CONSTANT N = 1 a = a", &["nothing_to_check"]),
        ("SPECIFICATION Calm CONSTANT Gone = 1", &["unknown_constant"]),
    ];
    for (cfg, doubts) in table {
        assert_eq!(accepted(cfg), doubts, "{cfg}");
    }
}

#[test]
fn each_entry_is_printed_and_its_reason_is_left_to_the_user() {
    let workspace = Workspace::new();
    workspace.module("s/M", MODEL).write("s/M.cfg", "SPECIFICATION Spec");
    let printed = String::from_utf8(workspace.formal(&["init", "s"]).output().unwrap().stdout).unwrap();
    assert!(printed.contains("M_check accepts the doubt `random_choice`"), "{printed}");
    assert!(workspace.read("s/BUILD.bazel").contains("    accept = {\n        \"random_choice\": \"TODO: "));
}
