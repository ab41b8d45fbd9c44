//! The command line.

use std::path::PathBuf;

use clap::{Args, Subcommand, value_parser};

use crate::pins::Profile;

/// What to do with a mirror.
#[derive(Debug, Subcommand)]
pub enum Command {
    /// Fetch the pinned files that a mirror lacks
    Restore {
        /// The mirror, and what it should hold.
        #[command(flatten)]
        choice: Choice,
        /// Also replace pinned files that are damaged
        #[arg(long)]
        repair: bool,
        /// How to fetch.
        #[command(flatten)]
        network: Network,
    },
    /// Re-hash a mirror's pinned files
    Verify {
        /// The mirror, and what it should hold.
        #[command(flatten)]
        choice: Choice,
        /// Replace the damaged ones
        #[arg(long)]
        repair: bool,
        /// How to fetch, for `repair`.
        #[command(flatten)]
        network: Network,
    },
    /// Explain where each tool comes from and what is missing, without using the network
    Doctor {
        /// The mirror, and what it should hold.
        #[command(flatten)]
        choice: Choice,
    },
}

#[derive(Debug, Args)]
pub struct Choice {
    /// The mirror [default: $RULES_FORMAL_MIRROR]
    #[arg(long, value_name = "DIR")]
    pub directory: Option<PathBuf>,
    /// A tool; repeatable [default: every tool, at its default version]
    #[arg(long = "tool", value_name = "NAME[@VERSION]", value_delimiter = ',')]
    pub tools: Vec<String>,
    /// A platform such as linux-x86_64, or `all`; repeatable [default: this machine's]
    #[arg(long = "platform", value_name = "OS-CPU", value_delimiter = ',')]
    pub platforms: Vec<String>,
    /// Whose files [default: $RULES_FORMAL_PROFILE, the one that bazelw remembers, or upstream]
    #[arg(long, value_enum)]
    pub profile: Option<Profile>,
    /// Use these pins instead of the built-in toolchains/pins.json
    #[arg(long, value_name = "FILE")]
    pub pins: Option<PathBuf>,
    /// Take the tool `crates` from this lock file instead of the built-in tools/Cargo.lock
    #[arg(long, value_name = "FILE")]
    pub cargo_lock: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub struct Network {
    /// The longest that one attempt at one file may take
    #[arg(long, value_name = "SECONDS", default_value_t = 1800, value_parser = value_parser!(u32).range(1..))]
    pub timeout: u32,
    /// How often to try again after a failure that may pass
    #[arg(long, value_name = "N", default_value_t = 3)]
    pub retries: u8,
    /// An HTTP proxy for downloads [default: $HTTPS_PROXY or $HTTP_PROXY, except for $NO_PROXY]
    #[arg(long, value_name = "URL")]
    pub proxy: Option<String>,
}
