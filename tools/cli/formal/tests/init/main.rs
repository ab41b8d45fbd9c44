//! Runs `formal init` in scratch workspaces.

mod agents;
mod command;
mod doubts;
mod imports;
mod other_packages;
mod pairing;
mod quint;
mod workspace;
