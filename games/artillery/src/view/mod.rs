//! A battle as a person sees it: its picture, its words and its keys.

mod briefing;
mod picture;

use sandtable_core::briefing::{Briefing, Debriefing};
use sandtable_core::controls::{Controls, Input, Reply};
use sandtable_core::picture::{Inspection, Picture};
use sandtable_core::scenario::Controller;
use sandtable_core::{Action, Ending, GameView};

use crate::session::{DRIVE_STEP, Session};
use crate::{Aim, Battle, Order};

/// Where a tank's barrel points before its first shot: toward the nearest enemy, with too little power to get there.
pub(crate) fn first_aim(battle: &Battle, tank: usize) -> Aim {
    let x = battle.tanks()[tank].x;
    let enemy_x = battle.nearest_enemy(tank).map_or(x, |enemy| battle.tanks()[enemy].x);
    // At 45 degrees, on level ground and with no wind, a shell flies its speed squared over gravity.
    let halfway = (x.abs_diff(enemy_x) as f64 / 2.0 * -battle.rules().gravity).sqrt();
    let power = ((halfway * 10.0).floor() / 10.0).min(battle.rules().max_speed);
    Aim::new(if enemy_x < x { 135.0 } else { 45.0 }, power)
}

impl GameView for Session {
    fn picture(&self) -> Picture {
        picture::picture(&self.battle, self.just_fired)
    }

    fn text(&self) -> String {
        picture::text(&self.battle, self.just_fired)
    }

    fn ending(&self) -> Option<Ending> {
        picture::ending(&self.battle)
    }

    fn inspect(&self, piece: u32) -> Option<Inspection> {
        picture::inspect(&self.battle, piece as usize)
    }

    fn briefing(&self) -> Option<Briefing> {
        Some(briefing::before(&self.battle))
    }

    fn debriefing(&self) -> Option<Debriefing> {
        briefing::after(&self.battle)
    }

    fn controls(&self) -> Option<Controls> {
        let tank = self.battle.active();
        if self.controller != Controller::Person || self.battle.is_over() || tank >= self.battle.rules().people as usize
        {
            return None;
        }
        let aim = self.aims[tank];
        let keys = vec![
            ("← →", "angle"),
            ("↑ ↓", "power"),
            ("enter", "fire"),
            ("a d", "drive"),
            ("j l", "angle by 10"),
            ("i k", "power by 1"),
            ("w s", "power by 0.02"),
            ("click", "point the barrel"),
        ];
        let mut line = format!("angle {:.0}, power {:.2}", aim.degrees(), aim.power());
        line.extend(picture::last_miss(&self.battle).map(|miss| format!("; {miss}")));
        let lines = vec![line, format!("you are tank {tank}, {} px to drive", self.battle.drive_left())];
        Some(Controls { keys, lines, marks: vec![picture::barrel(&self.battle, aim)], ..Controls::default() })
    }

    fn press(&mut self, input: Input) -> Reply {
        let tank = self.battle.active();
        let aim = self.aims[tank];
        let act = |order: Order| Reply::Step(vec![Action::new(tank as u32, order)]);
        let (turn, push) = match input {
            Input::Left => (1.0, 0.0),
            Input::Right => (-1.0, 0.0),
            Input::Up => (0.0, 0.1),
            Input::Down => (0.0, -0.1),
            Input::Enter => return act(Order::Fire(aim)),
            Input::Click(point) => (picture::aim_at(&self.battle, point).degrees().round() - aim.degrees(), 0.0),
            Input::Char(typed) => match typed.to_ascii_lowercase() {
                ' ' => return act(Order::Fire(aim)),
                'a' => return act(Order::Drive(-DRIVE_STEP)),
                'd' => return act(Order::Drive(DRIVE_STEP)),
                'j' => (10.0, 0.0),
                'l' => (-10.0, 0.0),
                'i' => (0.0, 1.0),
                'k' => (0.0, -1.0),
                'w' => (0.0, 0.02),
                's' => (0.0, -0.02),
                _ => return Reply::Ignored,
            },
            _ => return Reply::Ignored,
        };
        let wanted = Aim::new(aim.degrees() + turn, aim.power() + push);
        self.aims[tank] = Aim::new(wanted.degrees(), wanted.velocity(self.battle.max_speed()).length().to_f64());
        Reply::Handled
    }
}
