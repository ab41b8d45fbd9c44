//! One of Apalache's servers, which only this machine can reach.

use crate::jvm::{self, Jvm, MARKER};
use anyhow::{Result, anyhow, bail};
use std::io::ErrorKind;
use std::net::{Ipv4Addr, SocketAddr, TcpStream};
use std::time::{Duration, Instant};
use system::peer::Peer;

const POLL: Duration = Duration::from_millis(20);

/// What a client needs of a server's process.
pub trait Host {
    /// Starts the server, unless it is running.
    fn address(&mut self, deadline: Instant) -> Result<SocketAddr>;

    /// Kills it, and returns the end of what it printed.
    fn stop(&mut self) -> String;
}

#[derive(Clone, Copy)]
pub enum Kind {
    /// gRPC
    Checker,
    /// JSON-RPC
    Explorer,
}

/// Its process ends when it is dropped, and when the thread that started that process ends.
pub struct Server {
    running: Option<(Peer, SocketAddr)>,
    jvm: Jvm,
    kind: Kind,
}

impl Server {
    pub fn new(jvm: Jvm, kind: Kind) -> Self {
        Self { running: None, jvm, kind }
    }

    fn await_start(&self, launcher: &mut Peer, deadline: Instant) -> Result<SocketAddr> {
        let port = loop {
            let line = launcher.receive(deadline).map_err(|fault| anyhow!("{:?}", jvm::ending_of(fault)))?;
            let line = String::from_utf8_lossy(line);
            self.jvm.check_loaded(&line)?;
            if let Some(port) = line.strip_prefix(MARKER).and_then(|event| event.strip_prefix("port ")) {
                break port.trim().parse()?;
            }
        };
        let address = SocketAddr::from((Ipv4Addr::LOCALHOST, port));
        // It says that it is running before it listens.
        while let Err(error) = TcpStream::connect(address) {
            if error.kind() != ErrorKind::ConnectionRefused {
                bail!("cannot connect to it on loopback: {error}");
            } else if let Some(ending) = launcher.exit_by(Instant::now() + POLL) {
                bail!("{ending:?}");
            } else if Instant::now() > deadline {
                bail!("it did not listen in time");
            }
        }
        let tables = ["/proc/net/tcp", "/proc/net/tcp6"].map(|path| std::fs::read_to_string(path).unwrap_or_default());
        if tables.iter().any(|table| listens_everywhere(table, port)) {
            bail!("this version listens on every interface whatever we do, and has no authentication");
        }
        Ok(address)
    }
}

/// `table` is Linux's list of sockets.
fn listens_everywhere(table: &str, port: u16) -> bool {
    let mut local_addresses = table.lines().filter_map(|row| row.split_whitespace().nth(1)?.split_once(':'));
    local_addresses.any(|(host, other)| u16::from_str_radix(other, 16) == Ok(port) && host.bytes().all(|b| b == b'0'))
}

impl Host for Server {
    fn address(&mut self, deadline: Instant) -> Result<SocketAddr> {
        if let Some((launcher, address)) = &mut self.running
            && launcher.exit_by(Instant::now()).is_none()
        {
            return Ok(*address);
        }
        let kind = if let Kind::Checker = self.kind { "checker" } else { "explorer" };
        let mut launcher = self.jvm.launch(&["serve", kind])?;
        match self.await_start(&mut launcher, deadline) {
            Ok(address) => Ok(self.running.insert((launcher, address)).1),
            Err(error) => bail!("cannot start Apalache's server: {error:#}\n{}", last_words(&mut launcher)),
        }
    }

    fn stop(&mut self) -> String {
        self.running.take().map(|(mut launcher, _)| last_words(&mut launcher)).unwrap_or_default()
    }
}

/// Stack frames would bury the cause.
fn last_words(launcher: &mut Peer) -> String {
    launcher.stop().lines().filter(|line| !line.trim_start().starts_with("at ")).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wildcard_address_is_told_from_loopback() {
        let table =
            "sl local_address rem_address st\n0: 0100007F:1F90 00000000:0000 0A\n1: 00000000:1F91 00000000:0000 0A";
        assert_eq!([8080, 8081, 8082].map(|port| listens_everywhere(table, port)), [false, true, false]);
    }
}
