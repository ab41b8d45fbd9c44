//! A scratch workspace, and what `formal init` reports in it.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub const CFG: &str = "SPECIFICATION Spec\n";
pub const NEWER_TLC: &str = "@rules_formal//toolchains/tlc:1.8.0";
pub const COMMUNITY: &str = "@rules_formal//rules/lib:community_modules";

pub struct Workspace(TempDir);

impl Workspace {
    pub fn new() -> Self {
        let workspace = Self(TempDir::new().unwrap());
        workspace.write("MODULE.bazel", "");
        workspace
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), contents).unwrap();
        self
    }

    /// Writes the module that `path` names, with `body` from its second line.
    pub fn module(&self, path: &str, body: &str) -> &Self {
        let name = path.rsplit('/').next().unwrap();
        self.write(&format!("{path}.tla"), format!("---- MODULE {name} ----\n{body}\n====\n"))
    }

    /// `formal`, for which Bazel is the workspace's own `fake-bazel`, if it has one.
    pub fn formal(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_formal"));
        command.args(arguments).current_dir(self.path(""));
        command.env_remove("BUILD_WORKING_DIRECTORY").env("FORMAL_BAZEL", self.path("fake-bazel"));
        command
    }

    /// Runs `init`, which must write a file and exit with `code`.
    #[track_caller]
    pub fn init(&self, directory: &str, code: i32) -> Report {
        let output = self.formal(&["init", directory, "--format", "json"]).output().unwrap();
        assert_eq!(output.status.code(), Some(code), "{output:?}");
        Report(serde_json::from_slice(&output.stdout).unwrap())
    }

    /// Runs `init`, which must refuse, and returns why.
    #[track_caller]
    pub fn refusal(&self, directory: &str) -> String {
        let output = self.formal(&["init", directory]).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{output:?}");
        String::from_utf8(output.stderr).unwrap()
    }
}

pub struct Report(Value);

impl Report {
    fn list(&self, key: &str) -> impl Iterator<Item = &Value> {
        self.0[key].as_array().unwrap().iter()
    }

    pub fn names(&self) -> Vec<&str> {
        self.list("targets").map(|target| target["name"].as_str().unwrap()).collect()
    }

    #[track_caller]
    pub fn target(&self, name: &str) -> &Value {
        let found = self.list("targets").find(|target| target["name"] == name);
        found.unwrap_or_else(|| panic!("no {name} in {:?}", self.names()))
    }

    #[track_caller]
    pub fn deps(&self, name: &str) -> Vec<&str> {
        self.target(name)["deps"].as_array().unwrap().iter().map(|label| label.as_str().unwrap()).collect()
    }

    /// Some diagnostic, spelled `severity path:line:column message`, starts with `start` and holds `part`.
    #[track_caller]
    pub fn assert_says(&self, start: &str, part: &str) {
        let spell = |each: &Value| {
            let [severity, path, message] = [&each["severity"], &each["location"]["path"], &each["message"]]
                .map(|text| text.as_str().unwrap_or(""));
            format!("{severity} {path}:{}:{} {message}", each["location"]["line"], each["location"]["column"])
        };
        let all: Vec<_> = self.list("diagnostics").map(spell).collect();
        assert!(all.iter().any(|line| line.starts_with(start) && line.contains(part)), "{all:#?}");
    }
}
