use std::process::Stdio;
use std::time::Duration;

use serde_json::json;

use crate::server::{Reply, Server, body};
use crate::site::{CONTENT, Site, pin, run, sha256, with};

fn one_file(replies: impl Into<Vec<Reply>>) -> (Site, Server) {
    let server = Server::start(replies);
    (Site::new(&[pin("tool.bin", CONTENT, &server)]), server)
}

#[test]
fn a_full_mirror_needs_no_network() {
    let (site, server) = one_file([body(CONTENT)]);
    assert_eq!(site.run("restore --format json", 0).statuses(), ["tool.bin fetched"]);
    assert_eq!(site.mirror(), ["tool.bin"]);
    assert_eq!(site.read("mirror/tool.bin"), CONTENT);
    for command in ["restore", "restore --repair", "verify", "verify --repair", "doctor"] {
        assert_eq!(site.run(&format!("{command} --format json"), 0).statuses(), ["tool.bin intact"]);
    }
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn others_may_read_a_fetched_file_as_they_may_any_new_file() {
    let (site, _server) = one_file([body(CONTENT)]);
    site.run("restore", 0);
    let permissions = |name| site.path(name).metadata().unwrap().permissions();
    assert_eq!(permissions("mirror/tool.bin"), permissions("pins.json"));
}

#[test]
fn passing_failures_are_retried() {
    for failure in [Reply::Truncated(CONTENT.into()), body("corrupt"), Reply::Status(503), Reply::Status(429)] {
        let (site, server) = one_file([failure, body(CONTENT)]);
        site.run("restore", 0).says("trying again");
        assert_eq!(site.read("mirror/tool.bin"), CONTENT);
        assert_eq!(server.requests().len(), 2);
    }
}

#[test]
fn a_truncated_download_leaves_nothing() {
    let (site, server) = one_file([Reply::Truncated(CONTENT.into())]);
    site.run("restore --retries 2", 2).says("cut short after").says(&server.url);
    assert_eq!(server.requests().len(), 3);
    assert!(site.mirror().is_empty());
}

#[test]
fn other_bytes_are_refused_and_the_pin_stays() {
    let (site, _server) = one_file([body("a newer release")]);
    let pins = site.read("pins.json");
    site.run("restore --retries 0", 2).says(&sha256(CONTENT)).says(&sha256(b"a newer release"));
    assert!(site.mirror().is_empty());
    assert_eq!(site.read("pins.json"), pins);
}

#[test]
fn slow_servers_meet_the_timeout() {
    for reply in [Reply::Silent, Reply::Stalled(CONTENT.into()), Reply::Drip] {
        let (site, _server) = one_file([reply]);
        site.run("restore --timeout 1 --retries 0", 2).says("not done within the --timeout of 1 s");
        assert!(site.mirror().is_empty());
    }
}

#[test]
fn a_file_that_is_gone_is_asked_for_once_and_does_not_stop_the_others() {
    let (gone, good) = (Server::start([Reply::Status(404)]), Server::start([body(CONTENT)]));
    let site = Site::new(&[pin("a.bin", CONTENT, &gone), pin("b.bin", CONTENT, &good)]);
    let output = site.run("restore --format json", 2);
    assert_eq!(output.says("404 Not Found").statuses(), ["a.bin failed", "b.bin fetched"]);
    assert_eq!(gone.requests().len(), 1);
}

#[test]
fn later_urls_and_redirects_are_followed() {
    let good = Server::start([body(CONTENT)]);
    let (corrupt, moved) = (Server::start([body("corrupt")]), Server::start([Reply::Redirect(good.url.clone())]));
    let site = Site::new(&[with(pin("tool.bin", CONTENT, &good), json!({"urls": [corrupt.url, moved.url]}))]);
    site.run("restore --retries 0", 0);
    assert_eq!(site.read("mirror/tool.bin"), CONTENT);
    assert_eq!(corrupt.requests().len(), 1);
}

#[test]
fn secrets_in_a_url_stay_out_of_messages() {
    let server = Server::start([Reply::Status(503)]);
    let url = format!("{}/tool.bin?token=hush", server.url.replace("//", "//user:hush@"));
    let site = Site::new(&[with(pin("tool.bin", CONTENT, &server), json!({"urls": [url]}))]);
    let output = site.run("restore --retries 1", 2);
    output.says(&format!("{}/tool.bin: the server answered 503", server.url));
    assert!(!(output.stdout + &output.stderr).contains("hush"));
}

#[test]
fn a_killed_download_never_appears_under_its_name() {
    let (site, _server) = one_file([Reply::Stalled(CONTENT.into()), body(CONTENT)]);
    std::fs::create_dir(site.path("mirror")).unwrap();
    let mut child = site.command("restore").stderr(Stdio::null()).spawn().unwrap();
    let size = |entry: &String| site.path(&format!("mirror/{entry}/tool.bin")).metadata().map_or(0, |file| file.len());
    while site.mirror().iter().all(|entry| size(entry) == 0) {
        assert!(child.try_wait().unwrap().is_none(), "half of the file was never staged");
        std::thread::sleep(Duration::from_millis(10));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(!site.path("mirror/tool.bin").exists());
    site.run("restore", 0);
    assert_eq!(site.read("mirror/tool.bin"), CONTENT);
}

#[test]
fn two_restores_may_share_a_mirror() {
    let (site, _server) = one_file([body(CONTENT)]);
    std::thread::scope(|scope| {
        scope.spawn(|| site.run("restore", 0));
        scope.spawn(|| site.run("restore", 0));
    });
    assert_eq!(site.mirror(), ["tool.bin"]);
    assert_eq!(site.read("mirror/tool.bin"), CONTENT);
}

#[test]
fn a_proxy_comes_from_the_flag_or_the_environment() {
    for by_flag in [true, false] {
        let (site, origin) = one_file([Reply::Status(403)]);
        let proxy = Server::start([body(CONTENT)]);
        let mut command = site.command("restore");
        if by_flag {
            command.args(["--proxy", &proxy.url])
        } else {
            command.env("HTTP_PROXY", &proxy.url)
        };
        run(&mut command, 0);
        assert!(proxy.requests()[0].starts_with(&format!("GET {}/tool.bin ", origin.url)));
        assert!(origin.requests().is_empty());
    }
}

#[test]
fn https_is_tunnelled_with_the_proxys_credentials() {
    let (origin, proxy) = (Server::start([body(CONTENT)]), Server::start([Reply::Status(403)]));
    let urls = json!({"urls": [origin.url.replace("http:", "https:")]});
    let site = Site::new(&[with(pin("tool.bin", CONTENT, &origin), urls)]);
    run(site.command("restore --retries 0").env("HTTPS_PROXY", proxy.url.replace("//", "//a:b@")), 2).says("tunnel");
    let request = &proxy.requests()[0];
    assert!(request.starts_with("CONNECT 127.0.0.1:") && request.contains("Basic YTpi"), "{request}");
    assert!(origin.requests().is_empty());
}

#[test]
fn no_proxy_is_honoured() {
    let (site, origin) = one_file([body(CONTENT)]);
    let proxy = Server::start([Reply::Status(403)]);
    run(site.command("restore").args(["--proxy", &proxy.url]).env("NO_PROXY", "127.0.0.1"), 0);
    assert_eq!((origin.requests().len(), proxy.requests().len()), (1, 0));
}
