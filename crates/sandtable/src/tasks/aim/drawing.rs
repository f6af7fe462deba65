//! A drawing of each method's arc over the walls, to scale.

use super::{Aim, AimMethod};
use crate::artillery::Shot;

const WIDTH: f64 = 800.0;
const PLOT_HEIGHT_MAX: f64 = 480.0;
const MARGIN: f64 = 36.0;
const LINE_HEIGHT: f64 = 20.0;
const ARC_POINTS: u32 = 400;
/// Colours that stay apart for the colour-blind, and dashes for print.
const STROKES: [(&str, &str); 3] = [("#0072b2", "none"), ("#d55e00", "8 4"), ("#009e73", "2 4")];

type Point = [f64; 2];

/// The part of the plane that is drawn.
struct Frame {
    low: Point,
    high: Point,
    scale: f64,
}

impl Frame {
    fn around(points: impl Iterator<Item = Point>) -> Self {
        let (mut low, mut high) = ([0.0f64; 2], [0.0f64; 2]);
        for point in points.map(|point| point.map(|px| px.clamp(-1e7, 1e7))) {
            (low, high) =
                ([0, 1].map(|axis| low[axis].min(point[axis])), [0, 1].map(|axis| high[axis].max(point[axis])));
        }
        let scale =
            ((WIDTH - 2.0 * MARGIN) / (high[0] - low[0]).max(20.0)).min(PLOT_HEIGHT_MAX / (high[1] - low[1]).max(20.0));
        Self { low, high, scale }
    }

    fn top(&self) -> f64 {
        5.0 * LINE_HEIGHT + MARGIN
    }

    fn bottom(&self) -> f64 {
        self.top() + (self.high[1] - self.low[1]) * self.scale + MARGIN
    }

    fn place(&self, [x, y]: Point) -> Point {
        let across = WIDTH / 2.0 + (x - self.low[0].midpoint(self.high[0])) * self.scale;
        let down = self.top() + (self.high[1] - y) * self.scale;
        [across.clamp(-MARGIN, WIDTH + MARGIN), down.clamp(self.top() - MARGIN, self.bottom())]
    }
}

fn arc(aim: &Aim, shot: &Shot) -> Vec<Point> {
    let ticks = (0..shot.ticks).step_by(shot.ticks.div_ceil(ARC_POINTS).max(1) as usize).chain([shot.ticks]);
    let at = |n: f64| {
        [(shot.vx, aim.wind()), (shot.vy, aim.gravity())].map(|(speed, pull)| n * speed + pull * n * (n - 1.0) / 2.0)
    };
    ticks.map(f64::from).map(at).collect()
}

/// The arc of `chosen` is the bold one. All text is ours or a number, so nothing needs escaping.
pub(super) fn svg(aim: &Aim, chosen: AimMethod) -> String {
    let shots: Vec<_> = AimMethod::NAMES.iter().map(|&(_, method)| (method, aim.shot(method))).collect();
    let arcs: Vec<Vec<Point>> =
        shots.iter().map(|(_, shot)| shot.iter().flat_map(|shot| arc(aim, shot)).collect()).collect();
    let target = [aim.dx, aim.dy];
    // A wall far away or far above would shrink the arcs to nothing.
    let reach = 2.0 * aim.dx.abs().max(aim.dy.abs());
    let near_walls = aim.walls.iter().filter(|[x, _]| x.abs() <= reach).map(|&[x, top]| [x, top.clamp(0.0, reach)]);
    let frame = Frame::around(arcs.iter().flatten().copied().chain(near_walls).chain([target]));
    let (height, level) = (frame.bottom().ceil(), frame.place([0.0; 2])[1]);

    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}" height="{height}" font-family="sans-serif" font-size="13">"#
        ),
        r#"<title>Arcs from the gunner to the target</title><rect width="100%" height="100%" fill="white"/>"#.into(),
        format!(
            r#"<text x="{MARGIN}" y="24" font-weight="bold">Target at ({:?}, {:?}), wind {}, gravity {}</text>"#,
            aim.dx,
            aim.dy,
            aim.wind(),
            aim.gravity()
        ),
        format!(r##"<path d="M0 {level:.1}H{WIDTH}" stroke="#ddd"/>"##),
    ];
    for &wall in &aim.walls {
        let ([x, y], width) = (frame.place(wall), frame.scale.max(2.0));
        parts.push(format!(
            r##"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{:.1}" fill="#555"/>"##,
            height - y
        ));
    }
    for ((method, shot), arc) in shots.iter().zip(&arcs) {
        let ((colour, dashes), width) = (STROKES[*method as usize], if *method == chosen { 3.0 } else { 1.5 });
        let stroke = format!(r#"fill="none" stroke="{colour}" stroke-width="{width}" stroke-dasharray="{dashes}""#);
        let result = match shot {
            Ok(Shot { ticks, vx, vy, miss }) => {
                let points: Vec<String> =
                    arc.iter().map(|&point| frame.place(point)).map(|[x, y]| format!("{x:.1},{y:.1}")).collect();
                parts.push(format!(r#"<polyline points="{}" {stroke}/>"#, points.join(" ")));
                format!("{ticks} ticks, vx {vx:.3}, vy {vy:.3}, misses by {miss:.2} px")
            }
            Err(reason) => reason.to_string(),
        };
        let y = 46.0 + LINE_HEIGHT * f64::from(*method as u8);
        parts.push(format!(
            r#"<path d="M{MARGIN} {}h28" {stroke}/><text x="{}" y="{y}">{}: {result}</text>"#,
            y - 4.0,
            MARGIN + 36.0,
            method.name()
        ));
    }
    for (label, point, fill) in [("gunner", [0.0; 2], "black"), ("target", target, "white")] {
        let [x, y] = frame.place(point);
        parts.push(format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="5" fill="{fill}" stroke="black" stroke-width="2"/>"#));
        parts.push(format!(r#"<text x="{x:.1}" y="{:.1}" text-anchor="middle">{label}</text>"#, y + LINE_HEIGHT));
    }
    parts.push("</svg>\n".into());
    parts.join("\n")
}
