use sandtable_artillery::aim::{self, NoShot, Problem, Shot};
use sandtable_artillery::obstacles::{Column, Obstacles, Walls, strike};
use sandtable_artillery::{Fixed, Rules, Terrain, Vector};
use sandtable_core::random::Stream;

fn problem(dx: f64, dy: f64, wind: f64, gravity: f64) -> Problem {
    let (target, pull) = (Vector::from_f64(dx, dy), Vector::from_f64(wind, gravity));
    Problem { gunner: Vector::default(), target, pull, max_speed: Fixed::whole(10) }
}

fn walls(walls: &[[f64; 2]]) -> Walls {
    walls.iter().map(|wall| wall.map(Fixed::from_f64)).map(|[left, top]| Column { left, top }).collect()
}

fn between(stream: &mut Stream, low: f64, high: f64) -> f64 {
    low + (high - low) * stream.fraction()
}

#[test]
fn series_gives_the_check_values() {
    for (dx, dy, wind, vy, ticks, vx) in [
        (300.0, 0.0, 0.01, 5, 201, 0.487537),
        (-250.0, 40.0, -0.02, 8, 316, 2.368861),
        (120.0, -60.0, 0.0, 3, 139, 0.863309),
    ] {
        let shot = aim::series_arc(&problem(dx, dy, wind, -0.05), &walls(&[]), Fixed::whole(vy)).unwrap();
        assert_eq!(shot.ticks, ticks);
        assert!((shot.velocity.x.to_f64() - vx).abs() < 5e-7, "{shot:?}");
    }
}

/// A wall just under the arc of the check value leaves it as the lowest that is clear.
#[test]
fn exact_gives_the_check_values() {
    for (dx, dy, wind, ticks, launch) in [
        (300.0, 0.0, 0.01, 201, [0.492537, 5.0]),
        (-250.0, 40.0, -0.02, 316, [2.358861, 8.001582]),
        (120.0, -60.0, 0.0, 139, [0.863309, 3.018345]),
    ] {
        let problem = problem(dx, dy, wind, -0.05);
        let path = problem.shell(Vector::from_f64(launch[0], launch[1])).path().take(ticks).map(Vector::to_f64);
        let [x, y] = path.max_by(|a, b| a[1].total_cmp(&b[1])).unwrap();
        let shot = aim::exact(&problem, &walls(&[[x - 0.5, y - 0.3]]));
        let expected = Vector::from_f64(launch[0], launch[1]);
        // In the second case the wind bends the arc back, so the wall must stand under its way down.
        let shot = shot.ok().filter(|shot| shot.ticks as usize == ticks).or_else(|| {
            let [x, y] = problem.shell(expected).after(ticks as u32 - 30).to_f64();
            aim::exact(&problem, &walls(&[[x, y - 0.3]])).ok()
        });
        assert_eq!(shot.map(|shot| shot.ticks as usize), Some(ticks));
        assert!((shot.unwrap().velocity - expected).length().to_f64() < 1e-6);
    }
}

#[test]
fn a_launch_exactly_on_a_limit_is_allowed() {
    let farthest = aim::exact(&problem(4010.0, 0.0, 0.0, -0.05), &walls(&[])).unwrap();
    assert_eq!((farthest.ticks, farthest.velocity.to_f64()), (401, [10.0, 10.0]));
    assert_eq!(aim::exact(&problem(4010.0001, 0.0, 0.0, -0.05), &walls(&[])), Err(NoShot::OutOfReach));
}

#[test]
fn a_fast_shell_does_not_pass_through_a_thin_wall() {
    let shell = problem(0.0, 0.0, 0.0, -0.05).shell(Vector::from_f64(10.0, 1.0));
    let landing = shell.fly(&walls(&[[24.5, 50.0]]), Fixed::ZERO);
    assert_eq!((landing.struck, landing.ticks, landing.at.x.to_f64()), (true, 3, 24.5));
}

#[test]
fn series_is_a_few_pixels_off_and_search_lands_near() {
    let mut stream = Stream::new(1, "open field");
    let mut draw = |size: f64| between(&mut stream, -size, size);
    let problems: Vec<Problem> = (0..2000).map(|_| problem(draw(600.0), draw(100.0), draw(0.02), -0.05)).collect();
    let miss = |(problem, vy): (&Problem, i32)| {
        Some(problem.miss(&aim::series_arc(problem, &walls(&[]), Fixed::whole(vy)).ok()?).to_f64())
    };
    let mut misses: Vec<f64> = problems.iter().zip((1..=10).cycle()).filter_map(miss).collect();
    misses.sort_by(f64::total_cmp);
    let (median, worst) = (misses[misses.len() / 2], misses[misses.len() - 1]);
    assert!((2.4..3.9).contains(&median) && (9.0..11.5).contains(&worst), "{median}, {worst}");
    for problem in &problems[..10] {
        assert!(problem.miss(&aim::search(problem, &walls(&[]), problem.target.y)).to_f64() < 15.0);
    }
}

/// Flies a shot in floating point, with none of the crate's geometry, and returns how deep it gets into a wall.
fn deepest_cut(problem: &Problem, shot: &Shot, walls: &[[f64; 2]]) -> f64 {
    let ([mut x, mut y], [mut vx, mut vy]) = ([0.0f64; 2], shot.velocity.to_f64());
    let ([wind, gravity], mut deepest) = (problem.pull.to_f64(), 0.0f64);
    for _ in 0..shot.ticks {
        for &[left, top] in walls {
            let (low, high) = (x.min(x + vx).max(left + 1e-6), x.max(x + vx).min(left + 1.0 - 1e-6));
            let height = |at: f64| if vx == 0.0 { y.min(y + vy) } else { y + vy * (at - x) / vx };
            if low <= high {
                deepest = deepest.max(top - height(low).min(height(high)));
            }
        }
        (x, y, vx, vy) = (x + vx, y + vy, vx + wind, vy + gravity);
    }
    let [dx, dy] = problem.target.to_f64();
    assert!((x - dx).hypot(y - dy) < 0.01, "{problem:?}");
    deepest
}

fn check_shots_with_walls(count: u64) {
    let mut answers = [0; 3];
    for case in 0..count {
        let stream = &mut Stream::new(case, "walls");
        // Whole numbers make ties, a small field crowds the walls, and a gale bends arcs back.
        let (size, gale) = ([8.0, 120.0, 900.0, 2500.0][case as usize % 4], if case % 7 == 0 { 0.15 } else { 0.02 });
        let mut draw =
            |size: f64| if case % 3 == 0 { between(stream, -size, size).round() } else { between(stream, -size, size) };
        let (dx, dy, wind) = (draw(size), draw(size / 3.0), draw(20.0) * gale / 20.0);
        let problem = problem(dx, dy, wind, -0.065 + draw(35.0) / 1000.0);
        let list: Vec<[f64; 2]> = (0..1 + case % 5).map(|_| [draw(size), draw(size / 2.0) + size / 4.0]).collect();
        let shot = aim::exact(&problem, &walls(&list));
        assert_eq!(shot, aim::exact_by_trial(&problem, &walls(&list)), "case {case}: {dx}, {dy}, {wind}, {list:?}");
        if let Ok(shot) = &shot {
            assert!(problem.miss(shot).to_f64() < 1e-6 && deepest_cut(&problem, shot, &list) < 1e-6, "case {case}");
        }
        answers[shot.map_or_else(|reason| reason as usize + 1, |_| 0)] += 1;
    }
    println!("fired, out of reach, blocked: {answers:?}");
    assert!(answers.iter().all(|&times| times > count / 100), "{answers:?}");
}

#[test]
fn exact_equals_trying_every_tick_among_walls() {
    check_shots_with_walls(10_000);
}

#[test]
#[ignore = "the same check at ten times the size"]
fn exact_equals_trying_every_tick_among_walls_100_000_times() {
    check_shots_with_walls(100_000);
}

#[test]
fn exact_equals_trying_every_tick_over_terrain() {
    for case in 0..6000 {
        let stream = &mut Stream::new(case, "hills");
        let rules =
            Rules { hills: stream.below(300) as u32, hill_width: 2 + stream.below(400) as u32, ..Rules::default() };
        let terrain = Terrain::generate(&rules, case);
        let [gunner, target] = [(); 2].map(|()| {
            let column = terrain.column(stream.index(800));
            Vector { x: column.left + Fixed::from_f64(0.5), y: column.top + Fixed::whole(1 + stream.below(8) as i32) }
        });
        let gale = if case % 5 == 0 { 0.1 } else { 0.02 };
        let problem = Problem { gunner, target, ..problem(0.0, 0.0, between(stream, -gale, gale), -0.05) };
        assert_eq!(aim::exact(&problem, &terrain), aim::exact_by_trial(&problem, &terrain), "case {case}");
    }
}

#[test]
fn the_extremes_do_not_overflow() {
    let far = aim::DISTANCE_MAX;
    for gravity in [*aim::GRAVITY.start(), *aim::GRAVITY.end()] {
        for (dx, dy) in [(far, -far), (-far, far), (far, 0.0), (0.0, -far), (3.0, 4.0)] {
            for wind in [-aim::WIND_MAX, -1e-4, 0.0, 1e-12, 1e-4] {
                let (problem, walls) = (problem(dx, dy, wind, gravity), walls(&[[3e6, 3e6], [-3e6, -3e6], [1.0, 3.0]]));
                assert!(aim::exact(&problem, &walls).iter().all(|shot| problem.miss(shot).to_f64() < 0.01));
                assert!(aim::series(&problem, &walls).iter().all(|shot| problem.allows(shot.velocity)));
                assert!(problem.shell(Vector::from_f64(-10.0, 10.0)).fly(&walls, problem.target.y).ticks > 0);
            }
        }
    }
}

#[test]
fn a_long_flight_lands_where_it_would_tick_by_tick() {
    let mut long_flights = [0; 2];
    for case in 0..600 {
        let stream = &mut Stream::new(case, "long flights");
        let mut draw = |size: f64| between(stream, -size, size);
        let shell =
            problem(0.0, 0.0, draw(0.004), -0.003 + draw(0.002)).shell(Vector::from_f64(draw(10.0), 5.0 + draw(5.0)));
        let walls = walls(&[(); 4].map(|()| [draw(20_000.0), draw(20_000.0)]));
        let floor = Fixed::from_f64(draw(5000.0));
        let mut plain = shell;
        let expected = (1..).find_map(|ticks| {
            let from = plain.at;
            plain.tick();
            let is_down = plain.at.y <= floor && plain.velocity.y < Fixed::ZERO;
            strike(&walls, from, plain.at).map(|at| (ticks, at, true)).or(is_down.then_some((ticks, plain.at, false)))
        });
        let landing = shell.fly(&walls, floor);
        assert_eq!(Some((landing.ticks, landing.at, landing.struck)), expected, "case {case}");
        long_flights[usize::from(landing.struck)] += u32::from(landing.ticks > 2000);
    }
    assert!(long_flights.iter().all(|&flights| flights > 20), "{long_flights:?}");
}

#[test]
fn search_reaches_a_far_target_under_weak_gravity() {
    for (dy, wind) in [(0.0, 0.0), (-aim::DISTANCE_MAX, 1e-5)] {
        let problem = problem(900_000.0, dy, wind, *aim::GRAVITY.end());
        let shot = aim::search(&problem, &walls(&[[450_000.0, 1000.0]]), problem.target.y);
        assert!(shot.ticks > 100_000 && problem.miss(&shot).to_f64() < 5000.0, "{shot:?}");
    }
}
