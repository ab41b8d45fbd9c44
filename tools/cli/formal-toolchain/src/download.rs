//! Downloads one file over HTTP, with retries and a progress bar.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Error, Result, anyhow, bail};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use reqwest::blocking::Client;
use reqwest::{NoProxy, Proxy, StatusCode, Url};

use crate::arguments::Network;
use crate::mirror;
use crate::pins::Pin;

/// A connection that is silent for this long is dead, however long `--timeout` is.
const LONGEST_SILENCE: Duration = Duration::from_secs(60);
const MAX_BYTES: u64 = 8 << 30;

pub struct Downloader {
    client: Client,
    timeout: Duration,
    retries: u8,
}

enum Failure {
    MayPass(Error),
    Lasting(Error),
}

impl Downloader {
    pub fn new(network: &Network) -> Result<Self> {
        let timeout = Duration::from_secs(network.timeout.into());
        // The blocking client's timeout applies to each read by itself.
        let mut builder = Client::builder().user_agent("rules_formal").timeout(timeout.min(LONGEST_SILENCE));
        if let Some(url) = &network.proxy {
            let proxy = Proxy::all(url).map_err(reqwest::Error::without_url).context("--proxy is not a valid URL")?;
            builder = builder.proxy(proxy.no_proxy(NoProxy::from_env()));
        }
        Ok(Self { client: builder.build().context("cannot set up HTTP")?, timeout, retries: network.retries })
    }

    /// Writes the pinned bytes to `path`, from the first of `urls` that has them.
    pub fn fetch(&self, pin: &Pin, urls: &[String], path: &Path) -> Result<()> {
        let mut remaining = urls.iter().map(|url| Url::parse(url)).collect::<Result<Vec<_>, _>>()?;
        let mut failures = Vec::new();
        for round in 0..=self.retries {
            if round > 0 {
                std::thread::sleep(Duration::from_millis(250 << round.min(6)));
            }
            for url in std::mem::take(&mut remaining) {
                let place = without_secrets(&url);
                match self.attempt(pin, &url, path) {
                    Ok(()) => return Ok(()),
                    Err(Failure::MayPass(error)) if round < self.retries => {
                        eprintln!("{place}: {error:#}; trying again");
                        remaining.push(url);
                    }
                    Err(Failure::MayPass(error) | Failure::Lasting(error)) => {
                        failures.push(format!("{place}: {error:#}"));
                    }
                }
            }
            if remaining.is_empty() {
                break;
            }
        }
        bail!(failures.join("; "))
    }

    fn attempt(&self, pin: &Pin, url: &Url, path: &Path) -> Result<(), Failure> {
        let start = Instant::now();
        let too_slow = || Failure::MayPass(anyhow!("not done within the --timeout of {} s", self.timeout.as_secs()));
        let broken = |error: Error| if start.elapsed() >= self.timeout { too_slow() } else { Failure::MayPass(error) };
        let local = |error| Failure::Lasting(Error::new(error).context(format!("cannot write {}", path.display())));

        let mut response = self.client.get(url.clone()).send().map_err(|error| broken(error.without_url().into()))?;
        let status = response.status();
        if status != StatusCode::OK {
            let busy = matches!(status, StatusCode::REQUEST_TIMEOUT | StatusCode::TOO_MANY_REQUESTS);
            let kind = if busy || status.is_server_error() { Failure::MayPass } else { Failure::Lasting };
            return Err(kind(anyhow!("the server answered {status}")));
        }

        let bar = progress_bar(&pin.file, response.content_length());
        let mut file = File::create(path).map_err(local)?;
        let mut buffer = vec![0; 1 << 16];
        loop {
            let cut_short = |error| Error::new(error).context(format!("cut short after {} bytes", bar.position()));
            let count = response.read(&mut buffer).map_err(|error| broken(cut_short(error)))?;
            if count == 0 {
                break;
            }
            file.write_all(&buffer[..count]).map_err(local)?;
            bar.inc(count as u64);
            if bar.position() > MAX_BYTES {
                return Err(Failure::Lasting(anyhow!("it is larger than {} GiB", MAX_BYTES >> 30)));
            }
            if start.elapsed() >= self.timeout {
                return Err(too_slow());
            }
        }
        match mirror::mismatch(path, pin).map_err(local)? {
            Some(difference) => Err(Failure::MayPass(anyhow!("not the pinned file: {difference}"))),
            None => Ok(()),
        }
    }
}

/// The bar draws itself only on a terminal.
fn progress_bar(file: &str, length: Option<u64>) -> ProgressBar {
    let (bar, template) = match length {
        Some(length) => (ProgressBar::new(length), "{wide_msg} [{bar:20}] {bytes}/{total_bytes} {bytes_per_sec} {eta}"),
        None => (ProgressBar::no_length(), "{wide_msg} {bytes} {bytes_per_sec}"),
    };
    let style = ProgressStyle::with_template(template).expect("the templates are valid").progress_chars("=> ");
    bar.with_style(style).with_message(file.to_owned()).with_finish(ProgressFinish::AndClear)
}

/// A URL fit for a log: a password or a signed query stays out.
fn without_secrets(url: &Url) -> String {
    format!("{}{}", url.origin().ascii_serialization(), url.path())
}
