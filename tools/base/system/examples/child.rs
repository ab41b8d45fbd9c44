//! The child of `tests/children.rs`, which must not depend on a shell. Its first argument says how it behaves.

use std::io::{self, BufRead};
use std::net::TcpStream;
use std::process::Command;
use std::time::Duration;
use std::{env, thread};

fn main() -> anyhow::Result<()> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let holder = |address: &str| {
        let mut command = Command::new(env::current_exe()?);
        command.args(["hold", address]);
        io::Result::Ok(command)
    };
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["echo"] => io::stdin().lock().lines().try_for_each(|line| line.map(|line| println!("{line}")))?,
        ["fail"] => {
            eprintln!("last words");
            std::process::exit(3);
        }
        ["sleep"] => thread::sleep(Duration::from_secs(60)),
        // The connection closes when this process ends.
        ["hold", address] => {
            let _connection = TcpStream::connect(address)?;
            println!("holding");
            thread::sleep(Duration::from_secs(60));
        }
        ["launch", address] => drop(holder(address)?.status()?),
        ["supervise", address] => drop(system::process::output_of(holder(address)?)?),
        _ => anyhow::bail!("unknown behaviour {arguments:?}"),
    }
    Ok(())
}
