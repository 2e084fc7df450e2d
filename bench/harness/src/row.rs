//! Choosing and printing rows.

use std::env;
use std::process::Command;

pub struct Peer {
    pub name: String,
    pub ns: f64,
}

/// Whether a row's name holds any of the `|`-separated words in `WORLEY_BENCH_ONLY`. The name
/// starts with `^` and ends with `$`.
pub fn wanted(workload: &str, value: &str) -> bool {
    let name = format!("^{workload}/{value}$");
    env::var("WORLEY_BENCH_ONLY")
        .map_or(true, |only| only.split('|').any(|word| name.contains(word)))
}

/// Times every peer that can do a row, if `WORLEY_BENCH_PEERS` names their program. If
/// `WORLEY_BENCH_EARLIER` names this program as built with an earlier commit, that is the only peer.
pub fn fastest_peer(workload: &str, value: &str) -> Option<Peer> {
    if let Some(program) = env::var_os("WORLEY_BENCH_EARLIER") {
        return earlier(Command::new(program), workload, value);
    }
    let program = env::var_os("WORLEY_BENCH_PEERS")?;
    let output = Command::new(program).args([workload, value]).output().expect("the peers start");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let peer = |line: &str| {
        let (name, ns) = line.rsplit_once(' ').expect("a name and a time");
        Peer { name: name.into(), ns: ns.parse().expect("a time") }
    };
    String::from_utf8_lossy(&output.stdout).lines().map(peer).min_by(|a, b| a.ns.total_cmp(&b.ns))
}

fn earlier(mut program: Command, workload: &str, value: &str) -> Option<Peer> {
    program.args(env::args().skip(1)).env("WORLEY_BENCH_ONLY", format!("^{workload}/{value}$"));
    let output = program.env_remove("WORLEY_BENCH_EARLIER").output().expect("the program starts");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let row: serde_json::Value = serde_json::from_slice(&output.stdout).ok()?;
    Some(Peer { name: "earlier".into(), ns: row["ns"].as_f64()? })
}

pub fn print_row(interface: &str, workload: &str, value: &str, ns: f64, peer: Option<Peer>) {
    let rounded = |ns: f64| (ns * 1e6).round() / 1e6;
    let row = serde_json::json!({
        "interface": interface,
        "workload": workload,
        "value": value,
        "ns": rounded(ns),
        "peer": peer.as_ref().map(|peer| &peer.name),
        "peer_ns": peer.as_ref().map(|peer| rounded(peer.ns)),
    });
    println!("{row}");
}
