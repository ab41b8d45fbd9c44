//! The skills for coding agents.

use crate::workspace::Workspace;

const GUIDANCE: &str = ".agents/skills/formal-checks/SKILL.md";

#[test]
fn every_shipped_skill_is_copied_to_the_workspaces_root() {
    let workspace = Workspace::new();
    workspace.write("deep/file", "");
    let output = workspace.formal(&["init", "--agents"]).current_dir(workspace.path("deep")).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let shipped = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../../agents")).unwrap();
    for skill in shipped.map(Result::unwrap).filter(|entry| entry.path().is_dir()) {
        let copy = workspace.read(&format!(".agents/skills/{}/SKILL.md", skill.file_name().display()));
        assert_eq!(copy, std::fs::read_to_string(skill.path().join("SKILL.md")).unwrap());
    }
    assert!(workspace.read(GUIDANCE).contains("not a person's approval"));
}

#[test]
fn an_edited_skill_is_kept_and_named_and_other_line_ends_are_no_edit() {
    let workspace = Workspace::new();
    let run = || workspace.formal(&["init", "--agents", ".agents/skills"]).output().unwrap();
    assert!(run().status.success());
    workspace.write(GUIDANCE, workspace.read(GUIDANCE).replace('\n', "\r\n"));
    assert!(run().status.success());
    workspace.write(GUIDANCE, "Our own.");
    let output = run();
    assert_eq!((output.status.code(), workspace.read(GUIDANCE).as_str()), (Some(1), "Our own."));
    assert!(String::from_utf8_lossy(&output.stdout).contains(&format!("{GUIDANCE} differs")));
}
