//! Plays one match of Brood War with sandtable's Terran bot, as a BWAPI client.

mod drawing;
mod kinds;
mod orders;
mod world;

use std::collections::HashSet;
use std::mem::{Discriminant, discriminant};
use std::process::ExitCode;

use rsbwapi::client::Client;
use rsbwapi::{AiModule, Error, Game, Race};
use sandtable_rts::Order;
use sandtable_rts::bots::{Bot, Options, Style, World};

use world::BroodWar;

const USAGE: &str = "\
Usage: sandtable-bwapi [improved|classic]

Waits for a BWAPI server, plays one match as Terran, and exits. The default bot is `improved`.";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into()).collect();
    let style = match arguments.join(" ").as_str() {
        "" | "improved" => Style::Improved,
        "classic" => Style::Classic { think_frames: 24 },
        "-h" | "--help" => {
            println!("{USAGE}");
            return ExitCode::SUCCESS;
        }
        other => {
            eprintln!("error: unknown bot {other:?}\n\n{USAGE}");
            return ExitCode::from(2);
        }
    };
    exit_if_the_server_goes();
    eprintln!("Waiting for a BWAPI server. Ctrl-C stops.");
    let mut client = Client::default();
    let mut player = Player { style, game: None, refusals: HashSet::new(), has_reported_base: false, status: None };
    loop {
        client.update(&mut player);
        if let Some(status) = player.status {
            return status;
        }
    }
}

/// rsbwapi's only report of a closed connection is a panic.
fn exit_if_the_server_goes() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if panic.payload_as_str().is_some_and(|message| message.starts_with("Pipe closed")) {
            eprintln!("error: the server closed the connection before the match ended");
            std::process::exit(1);
        }
        usual(panic);
    }));
}

struct Player {
    style: Style,
    game: Option<(BroodWar, Bot)>,
    /// Each kind of refusal is reported once.
    refusals: HashSet<(Discriminant<Order>, Error)>,
    has_reported_base: bool,
    /// Set when there is nothing more to do.
    status: Option<ExitCode>,
}

impl AiModule for Player {
    fn on_start(&mut self, game: &Game) {
        let Some(us) = game.self_().filter(|us| us.get_race() == Race::Terran) else {
            eprintln!(
                "error: the bot needs a Terran player; set `race = Terran` in bwapi.ini, and start a match, not a replay"
            );
            self.status = Some(ExitCode::from(2));
            return;
        };
        let world = BroodWar::new(game, us);
        let options =
            Options { style: self.style, seed: game.get_random_seed().into(), fight_at_once: !world.has_buildings() };
        let bot = Bot::new(&world, options);
        self.game = Some((world, bot));
    }

    fn on_frame(&mut self, game: &Game) {
        // While the game is paused, BWAPI sends the same frame again and again.
        let Some((world, bot)) = self.game.as_mut().filter(|_| !game.is_paused()) else { return };
        world.refresh();
        for command in bot.think(world).to_vec() {
            let Err(error) = orders::give(world, command) else { continue };
            bot.hear_refusal(command);
            if self.refusals.insert((discriminant(&command.order), error)) {
                eprintln!("frame {}: BWAPI refused `{}`: {error:?}", world.frame(), command.format(world.catalog()));
            }
        }
        if let Some(base) = bot.enemy_base().filter(|_| !self.has_reported_base) {
            self.has_reported_base = true;
            println!("frame {}: found the enemy's base at [{}, {}]", world.frame(), base.x, base.y);
        }
        drawing::draw_goals(game, world, bot);
    }

    fn on_end(&mut self, game: &Game, won: bool) {
        println!("{} in frame {}", if won { "Won" } else { "Lost" }, game.get_frame_count());
        self.status = Some(ExitCode::SUCCESS);
    }
}
