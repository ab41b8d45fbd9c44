use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use serde_json::json;

use crate::server::{Server, body};
use crate::site::{CONTENT, Site, pin, run, sha256, with};

fn package_site(kind: &str, name: &str, file: &str) -> Site {
    let package = json!({"profile": "packages", "urls": [], kind: name});
    Site::new(&[with(pin(file, CONTENT, &Server::start([body("unused")])), package)])
}

/// Installs a stand-in client, which records its arguments. `$content` is the pinned content.
fn install(site: &Site, program: &str, script: &str) {
    let (record, content) = (site.path("arguments"), String::from_utf8_lossy(CONTENT));
    let prelude = format!("#!/bin/sh\nPATH=/usr/bin:/bin\ncontent='{content}'\necho \"$*\" >> '{}'", record.display());
    site.write("script", format!("{prelude}\n{script}\n"));
    // Written by another process: a descriptor of ours could be inherited by a parallel test's child, making it busy.
    fs::create_dir_all(site.path("bin")).unwrap();
    let path = site.path("bin").join(program);
    assert!(Command::new("cp").arg(site.path("script")).arg(&path).status().unwrap().success());
    fs::set_permissions(path, Permissions::from_mode(0o755)).unwrap();
}

fn arguments(site: &Site) -> String {
    String::from_utf8(site.read("arguments")).unwrap()
}

#[test]
fn packages_come_through_their_clients_once() {
    let into =
        |option: &str| format!(r#"for a; do case $a in {option}=*) printf "$content" > "${{a#*=}}/f";; esac; done"#);
    let conda = r#"mkdir -p "$CONDA_PKGS_DIRS/channel"; printf "$content" > "$CONDA_PKGS_DIRS/channel/tool.bin""#;
    for (kind, name, program, script) in [
        ("maven", "group:tool:1", "mvn", into("-DoutputDirectory")),
        ("pypi", "tool==1", "python3", into("--dest")),
        ("conda", "tool=1=build_0", "micromamba", conda.into()),
        ("npm", "@scope/tool@1", "npm", r#"printf "$content" > scope-tool-1.tgz"#.into()),
        ("nuget", "Tool@1", "dotnet", r#"mkdir "${4#*=}/1"; printf "$content" > "${4#*=}/1/tool.bin""#.into()),
    ] {
        let site = package_site(kind, name, "tool.bin");
        site.run("restore --profile packages", 2).says(&format!("`{program}` is not on PATH"));
        install(&site, program, &script);
        site.run("restore --profile packages", 0);
        site.run("restore --profile packages", 0);
        assert_eq!(site.mirror(), ["tool.bin"]);
        assert_eq!(site.read("mirror/tool.bin"), CONTENT);
        assert_eq!(arguments(&site).matches(name).count(), 1);
    }
}

#[test]
fn a_client_is_not_trusted() {
    for (script, options, cause) in [
        ("echo rebuilt > tool-1.jar", "", "not the pinned file"),
        ("true", "", "left 0 files"),
        ("echo no such artifact >&2; exit 3", "", "no such artifact"),
        ("exec sleep 600", " --timeout 1", "not done within the --timeout"),
    ] {
        let site = package_site("maven", "group:tool:1", "tool.bin");
        install(&site, "mvn", script);
        site.run(&format!("restore --profile packages{options}"), 2).says(cause);
        assert!(site.mirror().is_empty());
    }
}

#[test]
fn crates_come_from_cargos_cache_which_cargo_fills_when_needed() {
    let mut archive = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast()));
    archive.finish().unwrap();
    let archive = archive.into_inner().unwrap().finish().unwrap();
    let locked = |name: &str| {
        format!("[[package]]\nname = '{name}'\nversion = '1.0.0'\nsource = 'a'\nchecksum = '{}'\n", sha256(&archive))
    };
    let site = Site::new(&[]);
    site.write("Cargo.lock", locked("cached") + &locked("new") + "[[package]]\nname = 'ours'\nversion = '0.1.0'\n");
    site.write("cargo/registry/cache/one/cached-1.0.0.crate", &archive);
    site.write("cargo/registry/cache/one/new-1.0.0.crate", "another registry's crate of that name");
    site.write("download", &archive);
    let restore = || site.command("restore --cargo-lock Cargo.lock --format json");

    let output = run(&mut restore(), 2);
    assert_eq!(output.says("`cargo` is not on").statuses(), ["cached-1.0.0.crate fetched", "new-1.0.0.crate failed"]);

    let cache = "cargo/registry/cache/two";
    install(&site, "cargo", &format!("cp \"$4\" asked; mkdir {cache}; cp download {cache}/new-1.0.0.crate"));
    assert_eq!(run(&mut restore(), 0).statuses(), ["cached-1.0.0.crate intact", "new-1.0.0.crate fetched"]);
    let asked = String::from_utf8(site.read("asked")).unwrap();
    assert!(asked.contains(r#"package = "new", version = "=1.0.0""#) && !asked.contains("cached"), "{asked}");
}
