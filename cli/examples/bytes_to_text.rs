//! The native side of the packages' benchmarks. For each line of input, it turns the capture in its
//! argument into compact text, and prints the seconds that took and the text's length.

use std::error::Error;
use std::time::Instant;
use std::{env, fs, io};

use axsnap::{RenderOptions, Snapshot};

fn main() -> Result<(), Box<dyn Error>> {
    let capture = fs::read(env::args_os().nth(1).ok_or("name a capture file")?)?;
    for line in io::stdin().lines() {
        line?;
        let started = Instant::now();
        let length = Snapshot::parse(&capture)?.render(&RenderOptions::default())?.text().len();
        println!("{} {length}", started.elapsed().as_secs_f64());
    }
    Ok(())
}
