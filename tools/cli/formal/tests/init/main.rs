//! Runs `formal init` in scratch workspaces.

mod agents;
mod command;
mod imports;
mod other_packages;
mod pairing;
mod workspace;
