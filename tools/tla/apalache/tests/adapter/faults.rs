//! The probes of `known_faults.toml`. They run in one JVM, on the jar in `RULES_FORMAL_APALACHE_JAR` and the JDK in
//! `JAVA_HOME`.

use apalache::checker::{Answer, Checker};
use apalache::finding::Finding;
use apalache::{Jvm, Runtime};
use serde::Deserialize;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, process};
use tla_model::model::{Model, Source, Symbolic};

const DIRECTORY: &str = env!("CARGO_MANIFEST_DIR");

#[derive(Deserialize)]
struct Known {
    fault: Vec<Fault>,
}

#[derive(Deserialize)]
struct Fault {
    builds: String,
    handling: String,
    probe: String,
    truth: String,
}

fn runtime(scratch: &Path) -> Option<Runtime> {
    let jar = env::var_os("RULES_FORMAL_APALACHE_JAR").map(PathBuf::from).filter(|jar| jar.is_file())?;
    let programs = PathBuf::from(env::var_os("JAVA_HOME")?).join("bin");
    let sources = ["Launcher", "Loopback"].map(|name| format!("{DIRECTORY}/java/{name}.java"));
    assert!(
        process::Command::new(programs.join("javac")).arg("-d").arg(scratch).args(sources).status().unwrap().success()
    );
    Some(Runtime { java: programs.join("java"), jar, launcher: scratch.to_owned() })
}

fn model(probe: &str) -> Model {
    let code = fs::read_to_string(Path::new(DIRECTORY).join(probe)).unwrap();
    let root = Path::new(probe).file_stem().unwrap().to_str().unwrap().to_owned();
    let config = if code.contains("\nSpec ==") { "SPECIFICATION Spec" } else { "INIT Init NEXT Next" };
    let sources = vec![Source { module: root.clone(), code, ..Source::default() }];
    let config = tla_syntax::config::parse(config).unwrap();
    Model { root, sources, config, symbolic: Some(Symbolic::default()), ..Model::default() }
}

fn verdict(answer: &Answer) -> String {
    match &answer.finding {
        Finding::Holds(_) => "holds".to_owned(),
        Finding::Violated(_) => "violated".to_owned(),
        other => format!("{other:?} {:?}", answer.transcript.errors),
    }
}

#[test]
fn each_probe_gets_the_right_verdict_or_a_doubt() {
    let Known { fault: faults } = toml::from_str(include_str!("../../known_faults.toml")).unwrap();
    let models: Vec<_> = faults.iter().map(|fault| model(&fault.probe)).collect();
    let scratch = tempfile::tempdir().unwrap();
    let Some(runtime) = runtime(scratch.path()) else {
        // Unlike `eprintln!`, this shows for a test that passes.
        return writeln!(std::io::stderr(), "skipped: the probes need RULES_FORMAL_APALACHE_JAR and JAVA_HOME")
            .unwrap();
    };
    let (mut pipe, mut failures) = (None, Vec::new());
    // The answers without and with our handling, and whether that repaired anything.
    let mut ask = |model: &Model| {
        let mut checker = Checker::new(Jvm::stage(&runtime, scratch.path(), 1024, &[]).unwrap(), model).unwrap();
        if let Some(pipe) = pipe.take() {
            checker.pipe = pipe;
        }
        checker.pipe.jvm.write(apalache::query::CONFIG_FILE, "SPECIFICATION Spec").unwrap();
        let mut query = checker.query(4).unwrap();
        match model.sources[0].code.contains("\nProp ==") {
            true => query.properties.push("Prop".to_owned()),
            false => query.invariants.push("Inv".to_owned()),
        }
        let (bare, handled) = (checker.search(&query).unwrap(), checker.verify(&mut query).unwrap());
        let is_repaired = checker.pipe.jvm.working_directory().join("FormalRepaired.json").exists();
        pipe = Some(checker.pipe);
        (bare, handled, is_repaired)
    };
    let (_, ordinary, is_repaired) = ask(&model("probes/Ordinary.tla"));
    if (&*verdict(&ordinary), &*ordinary.faults, is_repaired) != ("holds", &[], false) {
        failures.push(format!("Ordinary: {} {:?} {is_repaired}", verdict(&ordinary), ordinary.faults));
    }
    for (Fault { builds, handling, probe, truth }, model) in faults.iter().zip(&models) {
        let (bare, handled, _) = ask(model);
        let is_tried_build = bare.transcript.version.as_ref().is_some_and(|version| version.starts_with("0.62.2"));
        let is_right = verdict(&handled) == *truth && handled.faults.is_empty();
        let is_handled = match &**handling {
            "repaired" => is_right,
            _ => !handled.faults.is_empty() || (is_right && builds.starts_with("Before")),
        };
        let wrong = if truth == "holds" { "violated" } else { "holds" };
        if !is_handled || (is_tried_build && verdict(&bare) != wrong) {
            failures.push(format!("{probe}: {}, then {} {:?}", verdict(&bare), verdict(&handled), handled.faults));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
