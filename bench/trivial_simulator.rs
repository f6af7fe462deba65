//! A simulator whose battles cost next to nothing, so that a run's time is the lab's own and that of the pipes.

use std::io::{self, BufRead, Write};

const DESCRIPTION: &str =
    r#"{"version": "1", "parameters": {"boss.hp": 300}, "metrics": {"win": "share", "turns": "amount"}}"#;

fn main() -> io::Result<()> {
    let mut stdout = io::BufWriter::new(io::stdout().lock());
    for line in io::stdin().lock().lines() {
        match line?.split_once('[') {
            None => writeln!(stdout, "{DESCRIPTION}")?,
            Some((_, seeds)) => {
                write!(stdout, "{{\"results\":[")?;
                for (index, seed) in seeds.trim_end_matches([']', '}']).split(',').enumerate() {
                    let (seed, comma) = (seed.parse::<u32>().map_err(io::Error::other)?, if index > 0 { "," } else { "" });
                    write!(stdout, "{comma}{{\"win\":{},\"turns\":{}}}", seed % 2, seed % 19)?;
                }
                writeln!(stdout, "]}}")?;
            }
        }
        stdout.flush()?;
    }
    Ok(())
}
