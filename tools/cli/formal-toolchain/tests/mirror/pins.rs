use serde_json::{Value, json};

use crate::server::{Server, body};
use crate::site::{CONTENT, Site, pin, run, with};

fn variant(file: &str, changes: Value) -> Value {
    with(pin(file, CONTENT, &Server::start([body(CONTENT)])), changes)
}

/// The files that `doctor` lists for these options.
fn chosen(site: &Site, options: &str) -> Vec<String> {
    let output = site.command(&format!("doctor --format json {options}")).output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    report["files"].as_array().unwrap().iter().map(|file| file["file"].as_str().unwrap().into()).collect()
}

fn catalogue() -> Site {
    Site::new(&[
        variant("jdk.linux", json!({"platform": "linux-x86_64"})),
        variant("jdk.mac", json!({"platform": "macos-aarch64", "a key from the future": true})),
        variant("rust.linux", json!({"platform": "linux-x86_64"})),
        variant("tlc.1", json!({})),
        variant("tlc.2", json!({"version": "2"})),
        variant("tlc.substitute", json!({"profile": "packages", "urls": [], "maven": "group:tlc:1"})),
    ])
}

#[test]
fn tools_versions_and_platforms_are_chosen_by_flag() {
    let site = catalogue();
    assert_eq!(chosen(&site, "--platform linux-x86_64"), ["jdk.linux", "rust.linux", "tlc.1"]);
    assert_eq!(chosen(&site, "--platform all --tool jdk,tlc"), ["jdk.linux", "jdk.mac", "tlc.1"]);
    assert_eq!(chosen(&site, "--tool tlc@2 --tool tlc"), ["tlc.2", "tlc.1"]);
    site.run("restore --platform macos-aarch64", 0).says("rust 1 has no upstream pin for macos-aarch64");
    assert_eq!(site.mirror(), ["jdk.mac", "tlc.1"]);
}

#[test]
fn the_packages_profile_prefers_the_makers_files_in_a_mirror() {
    let site = catalogue();
    let options = "--profile packages --platform linux-x86_64";
    assert_eq!(chosen(&site, options), ["tlc.substitute"]);
    site.run(&format!("doctor {options}"), 1).says("jdk 1 comes only from a mirror");
    site.run("restore --platform linux-x86_64", 0);
    assert_eq!(chosen(&site, options), ["jdk.linux", "rust.linux", "tlc.1"]);
}

#[test]
fn a_file_that_two_tools_share_is_fetched_once() {
    let server = Server::start([body(CONTENT)]);
    let site = Site::new(&["a", "b"].map(|tool| with(pin("shared.bin", CONTENT, &server), json!({"tool": tool}))));
    site.run("restore", 0).says("a@1, b@1: shared.bin");
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn a_tool_with_one_version_needs_no_default() {
    let site = Site::new(&[]);
    let (first, second) = (variant("tool.1", json!({})), variant("tool.2", json!({"version": "2"})));
    site.write("pins.json", json!({"schema": 1, "artifacts": [first]}).to_string());
    site.run("restore", 0);
    assert_eq!(site.mirror(), ["tool.1"]);
    site.write("pins.json", json!({"schema": 1, "artifacts": [first, second]}).to_string());
    site.run("restore", 2).says("use --tool tool@VERSION, with one of 1, 2");
}

#[test]
fn a_choice_that_matches_nothing_is_an_error() {
    let site = catalogue();
    site.run("restore --tool tcl", 2).says("the tools are jdk, rust, tlc");
    site.run("restore --tool tlc@3", 2).says("the pinned versions of tlc are 1, 2");
    site.run("restore --platform amiga", 2).says("macos-aarch64");
    site.run("restore --tool rust --platform macos-aarch64", 2).says("no upstream pin for macos-aarch64");
    Site::new(&[]).run("restore", 2).says("no pinned file is chosen");
}

#[test]
fn bad_pins_are_refused_with_a_position_before_anything_is_written() {
    for (changes, cause) in [
        (json!({"file": "../outside"}), "not a plain file name"),
        (json!({"file": "/outside"}), "not a plain file name"),
        (json!({"file": "a\\b"}), "not a plain file name"),
        (json!({"file": ".."}), "not a plain file name"),
        (json!({"sha256": "abc"}), "64 lower-case hexadecimal digits"),
        (json!({"sha256": null}), "invalid type"),
        (json!({"urls": []}), "exactly one of"),
        (json!({"maven": "a:b:1"}), "exactly one of"),
        (json!({"urls": ["ftp://127.0.0.1/tool"]}), "must start with http"),
        (json!({"urls": [], "pypi": "--option"}), "not a package's name"),
        (json!({"profile": "other"}), "unknown variant"),
    ] {
        let site = Site::new(&[variant("tool.bin", changes)]);
        let output = site.run("restore", 2);
        let position: Vec<_> = output.says(cause).stderr.trim_start_matches("error: pins.json:").split(':').collect();
        assert!(position[..2].iter().all(|number| number.parse::<u32>().is_ok()), "{}", output.stderr);
        assert!(!site.path("mirror").exists());
    }
}

#[test]
fn inconsistent_pins_are_refused() {
    let twice = [variant("tool.bin", json!({})), variant("tool.bin", json!({"sha256": "0".repeat(64)}))];
    Site::new(&twice).run("restore", 2).says("two different hashes");
    let site = Site::new(&[variant("tool.bin", json!({"version": "2"}))]);
    site.run("restore", 2).says("the default version of tool, 1, has no artifacts");
    site.write("pins.json", r#"{"schema": 2}"#);
    site.run("restore", 2).says("its schema is 2");
    site.write("pins.json", "{\n  oops");
    site.run("restore", 2).says("pins.json:2:3: key must be a string");
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let site = Site::new(&[variant("tool.bin", json!({}))]);
    let text = String::from_utf8(site.read("pins.json")).unwrap();
    site.write("pins.json", format!("\u{feff}{}", text.replace('\n', "\r\n")));
    site.run("restore", 0);
    assert_eq!(site.mirror(), ["tool.bin"]);
}

#[test]
fn the_built_in_pins_cover_a_build_from_source() {
    for profile in ["upstream", "packages"] {
        let doctor = format!("doctor --format json --directory mirror --platform linux-x86_64 --profile {profile}");
        let report = run(&mut Site::new(&[]).bare(&doctor), 1).json();
        let tools: String = report["files"].as_array().unwrap().iter().map(|file| file["tools"].to_string()).collect();
        for tool in ["bazel@", "crates", "dotnet@", "jdk@", "rust@", "tlc@", "zig@"] {
            assert!(tools.contains(tool), "{profile} lacks {tool}");
        }
    }
}

#[test]
fn the_built_in_pins_cover_the_checkers_or_say_why_not() {
    let doctor = |options: &str| run(&mut Site::new(&[]).bare(&format!("doctor --directory mirror {options}")), 1);
    let upstream = doctor("--profile upstream --platform linux-x86_64");
    upstream.says("apalache-0.62.4.zip").says("p.3.1.0.nupkg").says("z3@4.12.1: dafny-4.11.0-x64-ubuntu-22.04.zip");
    upstream.says("dafny.4.11.0.nupkg").says("from NuGet, with the pinned .NET SDK");
    doctor("--profile upstream --platform linux-aarch64").says("z3 4.12.1 has no upstream pin for linux-aarch64");
    let packages = doctor("--profile packages --platform linux-x86_64");
    packages.says("informalsystems-quint-0.35.0.tgz").says("with the pinned Node's npm").says("nodejs-22.22.0");
    packages.says("libz3-4.16.0").says("--tool apalache@0.62.4").says("--tool dafny@4.11.0").says("--tool p@3.1.0");
}
