//! A check's runfiles, without Bazel.

use serde_json::{Value, json};
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use tempfile::TempDir;

const BINARY: &str = env!("CARGO_BIN_EXE_formal-replay");

/// The body of a driver for `counting`.
pub const COUNTER: &str = "
def reset(self, initial): self.x = initial['x']
def step(self, action, arguments): self.x += arguments['by']
def state(self): return {'x': self.x}";

/// A trace in which `x` starts at 0, and `Add(by)` adds each amount.
pub fn counting(amounts: &[i64]) -> Value {
    let mut states = vec![json!({"x": 0})];
    let mut x = 0;
    for by in amounts {
        x += by;
        states
            .push(json!({"x": x, "mbt::actionTaken": "Add", "mbt::nondetPicks": {"by": {"tag": "Some", "value": by}}}));
    }
    json!({"vars": ["x"], "states": states})
}

pub struct Scene {
    root: TempDir,
    pub request: Value,
    pub env: Vec<(&'static str, String)>,
    pub arguments: Vec<String>,
}

pub struct Outcome {
    pub code: i32,
    pub log: String,
    pub result: Value,
}

impl Outcome {
    pub fn raises(&self, caveat: &str) -> bool {
        self.result["caveats"].as_array().unwrap().iter().any(|each| each["name"] == caveat)
    }

    #[track_caller]
    pub fn is(&self, verdict: &str, phrases: &[&str]) -> &Self {
        assert_eq!(self.result["verdict"], verdict, "{}", self.log);
        assert_eq!(self.code == 2, verdict == "incomplete");
        phrases.iter().for_each(|phrase| assert!(self.log.contains(phrase), "no {phrase:?} in:\n{}", self.log));
        self
    }
}

impl Scene {
    pub fn new() -> Self {
        let driver = json!({"runfile": "_main/driver", "shown": "//:driver", "env": {}, "step_timeout": 60});
        let request = json!({"label": "//:t", "rule": "tla_replay_check", "expect": "pass", "traces": [], "driver": driver, "ignore_vars": [], "param_vars": []});
        let scene = Self { root: tempfile::tempdir().unwrap(), request, env: Vec::new(), arguments: Vec::new() };
        scene.write("lib/formal_driver.py", include_str!("../../../../../drivers/formal_driver.py"));
        scene
    }

    pub fn write(&self, name: &str, text: &str) -> PathBuf {
        let path = self.root.path().join("_main").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        path
    }

    pub fn output(&self, name: &str) -> PathBuf {
        self.root.path().join("outputs").join(name)
    }

    pub fn set(mut self, attribute: &str, value: Value) -> Self {
        self.request[attribute] = value;
        self
    }

    fn input(mut self, name: &str) -> Self {
        self.request["traces"].as_array_mut().unwrap().push(json!({"runfile": format!("_main/{name}"), "shown": name}));
        self
    }

    pub fn trace(self, trace: impl ToString) -> Self {
        let name = format!("t{}.itf.json", self.request["traces"].as_array().unwrap().len() + 1);
        self.write(&name, &trace.to_string());
        self.input(&name)
    }

    /// A directory, as `tla_traces` makes.
    pub fn generated(self, traces: &[Value]) -> Self {
        for (index, trace) in traces.iter().enumerate() {
            self.write(&format!("set/{}.itf.json", index + 1), &trace.to_string());
        }
        self.input("set")
    }

    /// A driver that uses our library, from its methods.
    pub fn python(mut self, methods: &str) -> Self {
        let class = methods.replace('\n', "\n    ");
        self.write("driver", &format!("import formal_driver, os, sys\nclass D:{class}\nformal_driver.run(D())\n"));
        self.request["driver"]["python_path"] =
            json!([self.request["driver"]["runfile"], "_main/lib/formal_driver.py"]);
        self
    }

    /// `answer N` waits for the next question, and reports that `x` is N.
    pub fn shell(mut self, script: &str) -> Self {
        let helpers = r#"report() { echo "{\"proto_step\":\"report_state\",\"state\":{\"x\":$1}}"; }
            question() { while read -r line; do case $line in *initial_state*|*next_step*) return; esac; done; }
            answer() { question; report "$1"; }"#;
        // A file that was just written cannot be executed while another thread's child still has it open.
        let script = self.write("script", &format!("{helpers}\n{script}\n"));
        self.request["driver"]["runfile"] = json!("/bin/sh");
        self.arguments.insert(0, script.to_str().unwrap().to_owned());
        self
    }

    pub fn run(&self) -> Outcome {
        self.write("request.json", &json!({"replay": self.request}).to_string());
        let output = Command::new(BINARY)
            .args(&self.arguments)
            .envs([("TEST_SRCDIR", self.root.path()), ("TEST_TMPDIR", self.root.path())])
            .env("TEST_UNDECLARED_OUTPUTS_DIR", self.output(""))
            .env("FORMAL_REQUEST", "_main/request.json")
            .env_remove("PYTHONUNBUFFERED")
            .envs(self.env.iter().cloned())
            .output()
            .unwrap();
        let log = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        let result = fs::read(self.output("result.json")).unwrap_or_else(|_| panic!("no result:\n{log}"));
        Outcome { code: output.status.code().unwrap(), log, result: serde_json::from_slice(&result).unwrap() }
    }
}
