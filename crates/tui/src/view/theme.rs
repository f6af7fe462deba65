//! Every colour, and the pattern or emphasis that stands for it where there is none.

use ratatui::style::{Color, Modifier, Style};
use sandtable_core::briefing::Fortune;
use sandtable_core::picture::Ink;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Theme {
    /// The 256-colour palette on a dark ground of its own, so it looks the same in a light terminal.
    Colour,
    /// For `NO_COLOR`.
    Plain,
}

/// Blue and orange come first, since they differ for every kind of colour vision.
const SIDES: [u8; 10] = [75, 215, 114, 176, 221, 80, 210, 147, 187, 218];
const PAGE: u8 = 233;
const FLOOR: [u8; 2] = [235, 236];
const ACCENT: u8 = 180;

impl Theme {
    fn pick(self, colour: Style, plain: Modifier) -> Style {
        match self {
            Self::Colour => colour,
            Self::Plain => Style::new().add_modifier(plain),
        }
    }

    pub(super) fn page(self) -> Style {
        self.pick(on(252, PAGE), Modifier::empty())
    }

    pub(super) fn title(self) -> Style {
        self.pick(on(252, 237), Modifier::REVERSED)
    }

    pub(super) fn badge(self) -> Style {
        self.pick(on(PAGE, ACCENT).bold(), Modifier::REVERSED | Modifier::BOLD)
    }

    pub(super) fn banner(self, result: Fortune) -> Style {
        let ground = match result {
            Fortune::Won => 22,
            Fortune::Lost => 88,
            Fortune::Neither => 60,
        };
        self.pick(on(231, ground), Modifier::REVERSED)
    }

    pub(super) fn strong(self) -> Style {
        self.pick(fg(231).bold(), Modifier::BOLD)
    }

    pub(super) fn accent(self) -> Style {
        self.pick(fg(ACCENT).bold(), Modifier::BOLD)
    }

    pub(super) fn quiet(self) -> Style {
        self.pick(fg(246), Modifier::empty())
    }

    pub(super) fn faint(self) -> Style {
        self.pick(fg(242), Modifier::DIM)
    }

    pub(super) fn warning(self) -> Style {
        self.pick(fg(210).bold(), Modifier::BOLD)
    }

    pub(super) fn chosen(self) -> Style {
        self.pick(Style::new().bg(Color::Indexed(237)), Modifier::BOLD)
    }

    pub(super) fn cursor(self) -> Style {
        self.pick(on(PAGE, 231).bold(), Modifier::REVERSED | Modifier::BOLD | Modifier::UNDERLINED)
    }

    pub(super) fn health(self, share: f64) -> Style {
        let colour = match share {
            ..0.25 => 203,
            ..0.5 => 221,
            _ => 114,
        };
        self.pick(fg(colour), Modifier::empty())
    }

    /// For lines and text.
    pub(super) fn stroke(self, ink: Ink) -> Style {
        self.pick(fg(bright(ink)), Modifier::empty())
    }

    /// A piece's symbol in a list.
    pub(super) fn symbol(self, ink: Ink) -> Style {
        if self == Self::Colour { self.stroke(ink).bold() } else { self.piece(ink) }
    }

    pub(super) fn piece(self, ink: Ink) -> Style {
        match ink {
            Ink::Side(side) => {
                let emphasis = [Modifier::empty(), Modifier::REVERSED, Modifier::UNDERLINED][usize::from(side) % 3];
                self.pick(on(16, bright(ink)).bold(), Modifier::BOLD | emphasis)
            }
            Ink::Attack => self.pick(on(16, bright(ink)).bold(), Modifier::BOLD | Modifier::REVERSED),
            _ => self.pick(fg(bright(ink)).bold(), Modifier::BOLD),
        }
    }
}

/// The colour of an area, which text must stay readable on. No ink is the floor.
pub(super) fn fill(ink: Option<Ink>, is_odd_tile: bool) -> Color {
    let shades = match ink {
        None => FLOOR,
        Some(Ink::Neutral) => [238, 239],
        Some(Ink::Wall) => [243; 2],
        Some(Ink::Earth) => [94; 2],
        Some(Ink::Water) => [24, 25],
        Some(Ink::Goal) => [22; 2],
        Some(Ink::Prize) => [58; 2],
        Some(Ink::Fog) => [232; 2],
        Some(Ink::Vision) => [23; 2],
        Some(Ink::Zone) => [97; 2],
        Some(Ink::Attack) => [88; 2],
        Some(Ink::Path) => [60; 2],
        Some(side @ Ink::Side(_)) => [bright(side); 2],
    };
    Color::Indexed(shades[usize::from(is_odd_tile)])
}

/// What fills an area where there is no colour.
pub(super) fn pattern(ink: Ink) -> char {
    match ink {
        Ink::Wall | Ink::Earth => '█',
        Ink::Water => '~',
        Ink::Goal => '=',
        Ink::Prize => '$',
        Ink::Fog | Ink::Vision => '░',
        Ink::Zone | Ink::Side(_) => '▒',
        Ink::Attack => '*',
        Ink::Path | Ink::Neutral => ':',
    }
}

fn bright(ink: Ink) -> u8 {
    match ink {
        Ink::Side(side) => SIDES[usize::from(side) % SIDES.len()],
        Ink::Neutral => 253,
        Ink::Wall => 248,
        Ink::Earth => 137,
        Ink::Water => 39,
        Ink::Goal => 120,
        Ink::Prize => 220,
        Ink::Fog => 242,
        Ink::Vision => 37,
        Ink::Zone => 141,
        Ink::Attack => 203,
        Ink::Path => 153,
    }
}

fn fg(colour: u8) -> Style {
    Style::new().fg(Color::Indexed(colour))
}

fn on(colour: u8, ground: u8) -> Style {
    fg(colour).bg(Color::Indexed(ground))
}
