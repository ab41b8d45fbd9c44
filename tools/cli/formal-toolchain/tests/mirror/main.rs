//! Drives the real program against loopback servers and stand-in package clients.

mod archives;
#[cfg(unix)]
mod clients;
mod downloads;
mod inspection;
mod pins;
mod server;
mod site;
