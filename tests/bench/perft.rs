//! Measures the move generator, by counting every way to place a queue of pieces.

use crate::measure::{Samples, time};
use crate::support::{Home, assert_has};

const QUEUE: &str = "IOLJSZ";
const NODES: u64 = 67_002_200;
const RUNS: usize = 21;

pub fn run(cobra: Option<&str>) {
    let home = Home::new();
    let mut ours = Samples::default();
    let mut theirs = Samples::default();
    let mut ratios = Samples::default();

    for _ in 0..RUNS {
        let our_rate = nodes_a_second(&home, "minoline perft");
        ours.push(our_rate);
        if let Some(cobra) = cobra {
            let their_rate = nodes_a_second(&home, cobra);
            theirs.push(their_rate);
            // The machine's speed drifts, so each run is compared with the one next to it.
            ratios.push(our_rate / their_rate);
        }
    }

    println!("minoline: {:.1} million nodes a second", ours.median() / 1e6);
    if cobra.is_some() {
        println!("cobra-movegen: {:.1} million nodes a second", theirs.median() / 1e6);
        println!("ratio: {:.2}", ratios.median());
    }
}

fn nodes_a_second(home: &Home, program: &str) -> f64 {
    let took = time(|| assert_has(&home.run(&format!("{program} {QUEUE}")), &NODES.to_string()));
    NODES as f64 / took.as_secs_f64()
}
