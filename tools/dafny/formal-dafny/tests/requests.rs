//! The binary on requests as the rules write them. Scripts stand in for .NET: one prints what Dafny's bridge once printed.

#![cfg(unix)]

use serde_json::{Value, json};
use std::fs;
use std::process::{Command, Output};
use tempfile::TempDir;
use verdicts::result::{CheckResult, Verdict};

const SAMPLE: &str = include_str!("../../dafny/tests/recorded/Sample.dfy");
const HOLDS: &str = include_str!("../../dafny/tests/recorded/holds.jsonl");
const FAILS: &str = include_str!("../../dafny/tests/recorded/fails.jsonl");
const EXHAUSTED: &str = include_str!("../../dafny/tests/recorded/exhausted.jsonl");

/// Doubles the one number in a term.
const ORACLE: &str = "#!/bin/sh\nwhile read _ _ n _; do echo \"1 1 $((2 * n)) 0\"; done\n";

struct Workspace(TempDir);

impl Workspace {
    /// Verifies the sample. Dafny prints `searching` when it looks for contradictions, and otherwise `plain`.
    fn verified(searching: &str, plain: &str) -> (Self, Output) {
        let this = Self(tempfile::tempdir().unwrap());
        let bridge = format!(
            "case $(cat \"$2\") in *contradictory*) cat <<'END'\n{searching}END\n;; *) cat <<'END'\n{plain}END\n;; esac"
        );
        for (name, text) in [("Sample.dfy", SAMPLE), ("libraries", ""), ("bridge", &bridge)] {
            this.write(name, text);
        }
        let src = json!({"file": "Sample.dfy", "path": "Sample.dfy", "shown": "Sample.dfy", "unit": "unit"});
        assert!(this.run(json!({"prepare": {"srcs": [src], "output": "library"}}), false).status.success());
        let runtime =
            json!({"dotnet": "/bin/sh", "env": {}, "bridge": "bridge", "dafny": "Dafny.dll", "deadline_seconds": 60});
        let verify = json!({"runtime": runtime, "unit": "unit", "resource_limit": 9, "flags": [], "seeds": [], "output": "verified"});
        let output = this.run(json!({"verify": verify}), false);
        (this, output)
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn run(&self, request: Value, is_test: bool) -> Output {
        self.write("request", &request.to_string());
        let mut command = Command::new(env!("CARGO_BIN_EXE_formal-dafny"));
        if is_test {
            command
                .envs(["TEST_SRCDIR", "TEST_TMPDIR", "TEST_UNDECLARED_OUTPUTS_DIR"].map(|name| (name, self.0.path())));
            command.env("FORMAL_REQUEST", "request");
        } else {
            command.args(["request", "libraries"]);
        }
        command.current_dir(self.0.path()).output().unwrap()
    }

    fn test(&self, kind: &str, mut request: Value) -> CheckResult {
        (request["label"], request["rule"], request["expect"]) = (json!("//:t"), json!(kind), json!("pass"));
        request["proofs"] =
            json!({"libraries": ["library"], "verifications": ["verified"], "reruns": [], "trusted": {}});
        let output = self.run(json!({kind: request}), true);
        let result: CheckResult = system::files::read_json(&self.0.path().join("result.json")).unwrap();
        assert_eq!(output.status.code(), Some(result.exit_code().into()));
        result
    }

    /// `answer` is shell code that replies for the input `$n`.
    fn compare(&self, answer: &str) -> CheckResult {
        let field = |name| json!([{"name": name, "type": 0}]);
        let types = json!([{"kind": "int", "min": "0", "max": "9"}]);
        self.write(
            "signature",
            &json!({"inputs": field("n"), "outputs": field("result"), "types": types, "literals": []}).to_string(),
        );
        self.write("oracle", ORACLE);
        self.write(
            "driver",
            &format!("#!/bin/sh\nwhile read line; do n=${{line##*:}}; n=$((${{n%??}})); {answer}; done\n"),
        );
        let request = json!({
            "function": "Double", "signature": "signature", "oracle": {"runfile": "oracle"}, "driver": {"runfile": "driver"},
            "cases": [], "ranges": {}, "samples": 100, "seed": 1, "max_length": 1, "case_timeout": 60,
        });
        self.test("compare", request)
    }
}

#[test]
fn a_check_gives_the_verdict_of_its_proofs() {
    for (transcript, verdict) in
        [(HOLDS, Verdict::Passed), (FAILS, Verdict::Rejected), (EXHAUSTED, Verdict::Incomplete)]
    {
        assert_eq!(Workspace::verified(transcript, transcript).0.test("check", json!({})).verdict, verdict);
    }
}

#[test]
fn a_search_for_contradictions_that_gives_up_must_be_accepted() {
    let (workspace, _) = Workspace::verified(EXHAUSTED, HOLDS);
    let result = workspace.test("check", json!({}));
    assert!(result.verdict == Verdict::Incomplete && result.raises("unsearched_contradictions"), "{}", result.summary);
    assert_eq!(workspace.test("check", json!({"accept": ["unsearched_contradictions"]})).verdict, Verdict::Passed);
}

#[test]
fn a_dafny_that_stops_early_leaves_nothing_to_cache() {
    let (workspace, output) = Workspace::verified(&HOLDS[..HOLDS.find("{\"exit").unwrap()], HOLDS);
    assert!(String::from_utf8_lossy(&output.stderr).contains("INCOMPLETE: Sample.dfy has no verdict"));
    assert!(!output.status.success() && !workspace.0.path().join("verified").exists());
}

#[test]
fn a_comparison_passes_only_on_agreement_with_a_verified_oracle() {
    let (workspace, doubles) = (Workspace::verified(HOLDS, HOLDS).0, r#"echo "{\"result\": $((n + n))}""#);
    let agrees = workspace.compare(doubles);
    assert_eq!(
        (agrees.verdict, &agrees.bounds["scope"]),
        (Verdict::Passed, &json!("every_input")),
        "{}",
        agrees.summary
    );
    let differs = workspace.compare(&doubles.replace("n + n", "n > 6 ? n : n + n"));
    assert_eq!((differs.verdict, &differs.sections["mismatch"]["call"]), (Verdict::Rejected, &json!("Double(n := 7)")));
    assert_eq!(workspace.compare("exit 1").verdict, Verdict::Incomplete);
    let unproved = Workspace::verified(FAILS, FAILS).0.compare(doubles);
    assert!(unproved.verdict == Verdict::Incomplete && unproved.violations.is_empty());
}
