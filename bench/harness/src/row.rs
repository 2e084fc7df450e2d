//! Choosing and printing rows.

use std::env;
use std::process::Command;

pub struct Peer {
    pub name: String,
    pub ns: f64,
}

/// Whether a row's name holds any of the `|`-separated words in `WORLEY_BENCH_ONLY`.
pub fn wanted(workload: &str, value: &str) -> bool {
    let name = format!("{workload}/{value}");
    env::var("WORLEY_BENCH_ONLY")
        .map_or(true, |only| only.split('|').any(|word| name.contains(word)))
}

/// Times every peer that can do a row, if `WORLEY_BENCH_PEERS` names their program.
pub fn fastest_peer(workload: &str, value: &str) -> Option<Peer> {
    let program = env::var_os("WORLEY_BENCH_PEERS")?;
    let output = Command::new(program).args([workload, value]).output().expect("the peers start");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let peer = |line: &str| {
        let (name, ns) = line.rsplit_once(' ').expect("a name and a time");
        Peer { name: name.into(), ns: ns.parse().expect("a time") }
    };
    String::from_utf8_lossy(&output.stdout).lines().map(peer).min_by(|a, b| a.ns.total_cmp(&b.ns))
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
