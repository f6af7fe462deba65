//! Who beats whom in your own sheet, or else in the example roster: `cargo run --example matchups -- units.csv`.

use sandtable::{Lab, Matchups, Rules};

fn main() -> sandtable::Result<()> {
    let rules = std::env::args().nth(1).map_or_else(|| Rules::starter("roster"), Rules::open)?;
    let result = Lab::new().matchups(&rules, &Matchups::default())?;
    for warning in result.warnings() {
        eprintln!("{}: {warning}", warning.severity());
    }
    println!("{result}");
    Ok(())
}
