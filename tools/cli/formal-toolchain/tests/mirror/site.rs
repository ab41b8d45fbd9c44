//! A scratch directory with a pins file and a mirror, in which the program runs with no inherited environment.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use crate::server::Server;

pub const CONTENT: &[u8] = b"the pinned bytes of a tool";

pub fn sha256(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

/// An upstream pin of version 1 for any platform. The tool is named by the file's stem.
pub fn pin(file: &str, content: &[u8], server: &Server) -> Value {
    json!({
        "tool": file.split('.').next(), "version": "1", "profile": "upstream", "platform": "any",
        "file": file, "sha256": sha256(content), "urls": [format!("{}/{file}", server.url)],
    })
}

pub fn with(mut pin: Value, changes: Value) -> Value {
    pin.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    pin
}

pub struct Site(TempDir);

impl Site {
    pub fn new(pins: &[Value]) -> Self {
        let site = Self(tempfile::tempdir().unwrap());
        let defaults: Value = pins.iter().map(|pin| (pin["tool"].as_str().unwrap(), "1")).collect();
        site.write("pins.json", format!("{:#}", json!({"schema": 1, "defaults": defaults, "artifacts": pins})));
        site
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// Everything in the mirror, hidden entries included.
    pub fn mirror(&self) -> Vec<String> {
        let entries = fs::read_dir(self.path("mirror")).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The program with exactly these arguments.
    pub fn bare(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_formal-toolchain"));
        command.args(arguments.split(' ')).current_dir(self.path("")).env_clear();
        command.env("RULES_FORMAL_CACHE", self.path("state")).env("CARGO_HOME", self.path("cargo"));
        command.env("PATH", self.path("bin"));
        command
    }

    /// The program on this site's pins and mirror.
    pub fn command(&self, arguments: &str) -> Command {
        self.bare(&format!("{arguments} --pins pins.json --directory mirror"))
    }

    #[track_caller]
    pub fn run(&self, arguments: &str, exit_code: i32) -> Output {
        run(&mut self.command(arguments), exit_code)
    }
}

#[track_caller]
pub fn run(command: &mut Command, exit_code: i32) -> Output {
    let output = command.output().unwrap();
    let (stdout, stderr) = (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap());
    assert_eq!(output.status.code(), Some(exit_code), "{stderr}{stdout}");
    Output { stdout, stderr }
}

pub struct Output {
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        let all = format!("{}{}", self.stderr, self.stdout);
        assert!(all.contains(text), "expected {text:?} in:\n{all}");
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }

    /// "file status" for each file of a JSON report.
    pub fn statuses(&self) -> Vec<String> {
        let line = |file: &Value| format!("{} {}", file["file"].as_str().unwrap(), file["status"].as_str().unwrap());
        self.json()["files"].as_array().unwrap().iter().map(line).collect()
    }
}
