//! The game as the bot sees it: the stack and the pieces to come, what a move does to them, and what it earns.

use minoline_game::{Attacks, Clear, Falling, Game, Goal, Physics, Piece, Placement, ROWS, Streak, find_placements};
use minoline_protocol::types::Kind;

use super::stack::{Stack, holes_in};
use super::terms::{BotTerms, Objective};
use super::upcoming::{Upcoming, mirror_image};

/// A good player attacks with about this many lines a piece. Each move is charged that for its time,
/// which puts a price on a slow move.
pub const USUAL_ATTACK: f32 = 0.7;
const USUAL_ATTACK_WITHOUT_BONUSES: f32 = 0.25;

/// The same for points, counted in quarters of a quad.
const USUAL_POINTS: f32 = 1.5;
const USUAL_POINTS_WITHOUT_BONUSES: f32 = 0.3;

/// This share of a line of surge is credited as it is charged.
const SHARE_OF_A_CHARGED_LINE: f32 = 0.6;

/// A row of garbage takes about this many pieces to dig out, so that is what clearing it earns.
pub const PIECES_PER_GARBAGE_ROW: f32 = 2.0;

/// People dig more slowly than they stack. So each row with a hole costs this share of a piece, with every move.
const COST_OF_A_ROW_WITH_HOLES: f32 = 0.25;

const CELLS_IN_A_PIECE: i32 = 4;

/// All that a player sees when a move is due.
#[derive(Clone, Debug, PartialEq)]
pub struct Situation {
    pub position: BotPosition,
    pub upcoming: Upcoming,
    /// This is false once the piece in play has come by a hold.
    pub may_hold: bool,
}

impl Situation {
    pub fn of(game: &Game) -> Self {
        let goal = game.description().mode.goal;
        let garbage_rows = game.board().garbage_rows() as u8;
        let position = BotPosition {
            stack: Stack::new(*game.board().field()),
            hold: game.hold(),
            streak: game.tally().streak,
            pending: in_a_byte(game.pending_garbage()),
            risen: 0,
            forecast: Forecast::default(),
            garbage_rows,
            garbage_left: if let Goal::Garbage(_) = goal { in_a_byte(game.garbage_left()) } else { garbage_rows },
            lines_left: match goal {
                Goal::Lines(lines) => u8::try_from(lines.saturating_sub(game.tally().lines)).ok(),
                _ => None,
            },
        };
        let mut known = Vec::from_iter(game.piece().map(|piece| piece.kind));
        known.extend(game.next_pieces());
        Self { position, upcoming: Upcoming::new(known, game.left_in_bag().as_deref()), may_hold: game.can_hold() }
    }

    /// Makes a move whose piece is at hand and fits, and takes its pieces from the queue.
    pub fn play(&mut self, placement: Placement, terms: &BotTerms) -> Gain {
        let pieces_used = self.position.pieces_used_by(placement);
        let gain = self.position.play(placement, self.upcoming.known[0], terms);
        self.upcoming = self.upcoming.after(pieces_used);
        self.may_hold = true;
        gain
    }
}

/// Far fewer lines than a byte counts fill any field, so the rest of a count is dropped.
pub fn in_a_byte(lines: u64) -> u8 {
    u8::try_from(lines).unwrap_or(u8::MAX)
}

/// What a move has brought.
#[derive(Clone, Copy)]
pub struct Gain {
    /// What it has earned towards the objective.
    pub earned: f32,
    /// The lines of its attack that were not spent on pending garbage.
    pub sent: u8,
}

/// The small part of a game that the search copies for each move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BotPosition {
    pub stack: Stack,
    pub hold: Option<Kind>,
    pub streak: Streak,
    /// The lines of garbage that wait to enter.
    pub pending: u8,
    /// The lines of garbage that have entered during the search. Nobody knows their holes yet, so they
    /// are not put into the stack: the top of the field comes nearer by as much.
    pub risen: u8,
    pub forecast: Forecast,
    /// How many rows at the bottom of the stack are garbage.
    pub garbage_rows: u8,
    /// How many rows of garbage are left to dig out. Some may have yet to rise.
    pub garbage_left: u8,
    /// How many more lines win the game. It is None if none do, or if they are too many to matter yet.
    pub lines_left: Option<u8>,
}

impl BotPosition {
    /// Returns every move, or none if the game is lost. The first of `queue` is the piece in play.
    pub fn moves(&self, queue: &[Kind], may_hold: bool, terms: &BotTerms) -> Vec<Placement> {
        let Some(&in_play) = queue.first() else { return Vec::new() };
        // If the piece in play cannot appear, the game is over before a hold could help.
        let Some(mut moves) = self.placements(in_play, terms) else { return Vec::new() };

        if let Some(other) = self.piece_by_hold(queue, may_hold, terms) {
            for placement in self.placements(other, terms).unwrap_or_default() {
                moves.push(Placement { hold: true, ..placement });
            }
        }
        moves
    }

    /// Returns the piece that a hold would bring, if that is possible and makes a difference.
    pub fn piece_by_hold(&self, queue: &[Kind], may_hold: bool, terms: &BotTerms) -> Option<Kind> {
        self.hold.or(queue.get(1).copied()).filter(|other| may_hold && terms.has_hold && Some(other) != queue.first())
    }

    /// Returns the placements that do not end the game, or None if the piece has no room to appear.
    pub fn placements(&self, kind: Kind, terms: &BotTerms) -> Option<Vec<Placement>> {
        let risen = i8::try_from(self.risen).ok()?;
        let mut physics: Physics = terms.physics;
        physics.is_clutch = terms.clutch && self.streak.combo.is_some();
        physics.spawn.y -= risen;
        if physics.spawn.y < 1 {
            return None;
        }

        let field = self.stack.field();
        let start = Falling::spawn(kind, field, &physics).filter(|start| field.fits(start.piece))?;
        let mut placements = find_placements(field, start, &physics);
        placements.retain(|placement| self.survives(placement.piece, terms));
        if let Some(reach) = &terms.reach {
            placements.retain(|placement| reach.allows(field, start, placement.piece, &physics));
        }
        Some(placements)
    }

    /// Whether the game goes on when a piece that fits locks here.
    #[inline(always)]
    pub fn survives(&self, piece: Piece, terms: &BotTerms) -> bool {
        let lifted = piece.moved(0, self.risen.min(ROWS as u8) as i8);
        let is_above_field = terms.lock_out && lifted.bottom() >= terms.size.height;
        if (is_above_field && !terms.clutch) || terms.physics.is_stuck_in_spawn_row(lifted) {
            return false;
        }
        let must_clear = is_above_field || (terms.objective == Objective::Combo && self.streak.combo.is_some());
        !must_clear || self.stack.field().is_cleared_by(piece)
    }

    /// Returns how many pieces a move takes from the queue.
    pub fn pieces_used_by(&self, placement: Placement) -> usize {
        if placement.hold && self.hold.is_none() { 2 } else { 1 }
    }

    /// Makes a move whose piece fits.
    #[inline(always)]
    pub fn play(&mut self, placement: Placement, in_play: Kind, terms: &BotTerms) -> Gain {
        let Placement { hold, piece, spin } = placement;
        let mut time_ms = self.time_of(placement, terms);
        if hold {
            self.hold = Some(in_play);
        }

        let removed_rows = self.stack.lock(piece);
        let mut clear = Clear { spin, ..Clear::default() };
        let mut dug = 0;
        if removed_rows != 0 {
            time_ms += terms.costs.clear_ms;
            clear.lines = removed_rows.count_ones() as usize;
            dug = (removed_rows & ((1 << self.garbage_rows) - 1)).count_ones() as u8;
            self.garbage_rows -= dug;
            self.garbage_left = self.garbage_left.saturating_sub(dug);
        }
        if terms.has_bonuses {
            clear.perfect = clear.lines > 0 && self.risen == 0 && self.stack.field().is_empty();
            clear.has_garbage = dug > 0;
            clear = self.streak.judge(clear, &terms.attack.perfect_clear_links);
        }
        // Where a chain's length is worth nothing, it must not tell two positions apart.
        if !terms.attack.rewards_long_chains() {
            self.streak.back_to_back_count = 0;
        }
        let attacks = terms.attack.attacks(&clear, terms.factor);
        let sent = self.exchange_garbage(&clear, in_a_byte(attacks.total()), terms);

        let earned = earned(&MoveResult { clear, attacks, garbage_dug: dug, time_ms }, self, terms);
        self.lines_left = self.lines_left.map(|left| left.saturating_sub(clear.lines as u8));
        Gain { earned, sent }
    }

    /// Returns the time that a move takes if it clears nothing.
    #[inline(always)]
    fn time_of(&self, Placement { piece, spin, .. }: Placement, terms: &BotTerms) -> u64 {
        terms.pace_ms + terms.costs.of_placement(self.stack.field(), terms.physics.spawn, piece, spin)
    }

    /// Returns what a move that clears nothing earns, unless that depends on the stack which it leaves.
    #[inline(always)]
    pub fn earned_without_clear(&self, placement: Placement, terms: &BotTerms) -> Option<f32> {
        let clear = Clear { spin: placement.spin, ..Clear::default() };
        let time_ms = self.time_of(placement, terms);
        let result = MoveResult { clear, attacks: Attacks::default(), garbage_dug: 0, time_ms };
        match terms.objective {
            Objective::Lines => None,
            // These look at no position, so the present one can stand in for the next.
            Objective::Versus | Objective::Dig | Objective::Points | Objective::Combo => {
                Some(earned(&result, self, terms))
            }
        }
    }

    /// Cancels pending garbage, lets the rest in, and takes the next attack of the forecast. Returns the lines that are
    /// sent. All that is pending is taken to be ready, since a player is not told when each line arrived.
    #[inline(always)]
    fn exchange_garbage(&mut self, clear: &Clear, attack: u8, terms: &BotTerms) -> u8 {
        let cancelling = if terms.garbage.cancels { attack } else { 0 };
        let cancelled = cancelling.min(self.pending);
        self.pending -= cancelled;
        if clear.lines == 0 || !terms.garbage.held_back_by_clears {
            let entering = self.pending.min(terms.garbage.cap.map_or(u8::MAX, in_a_byte));
            self.pending -= entering;
            self.risen = self.risen.saturating_add(entering);
        }

        self.pending = self.pending.saturating_add(self.forecast.take_next());
        self.forecast.weaken_next(cancelling - cancelled);
        attack - cancelled
    }

    /// Whether the goal has been reached.
    #[inline]
    pub fn is_won(&self, terms: &BotTerms) -> bool {
        match terms.objective {
            Objective::Dig => self.garbage_left == 0,
            Objective::Lines => self.lines_left == Some(0),
            Objective::Versus | Objective::Points | Objective::Combo => false,
        }
    }

    /// Whether there is nothing in sight to play for.
    pub fn is_finished(&self, terms: &BotTerms) -> bool {
        self.is_won(terms) || (terms.objective == Objective::Dig && self.garbage_rows == 0)
    }

    /// Counts the covered empty cells above the garbage, which are of the player's own making.
    pub fn own_holes(&self) -> u32 {
        self.stack.columns().iter().map(|&column| (holes_in(column) >> self.garbage_rows).count_ones()).sum()
    }

    pub fn mirrored(&self) -> Self {
        Self { stack: self.stack.mirrored(), hold: self.hold.map(mirror_image), ..*self }
    }
}

/// The lines that the opponent is expected to send as the bot makes each of its next moves.
#[derive(Clone, Copy, Debug, Default, Hash, PartialEq)]
pub struct Forecast {
    /// Each move has a byte, and the next has the lowest.
    lines: u64,
}

impl Forecast {
    /// Adds an attack that comes once the bot has made so many moves. One that lies too far off is left out.
    pub fn add(&mut self, moves: usize, lines: u8) {
        let mut by_move = self.lines.to_le_bytes();
        if let Some(expected) = by_move.get_mut(moves.saturating_sub(1)) {
            *expected = expected.saturating_add(lines);
        }
        self.lines = u64::from_le_bytes(by_move);
    }

    /// Returns the lines that come with the move after `moves` others.
    #[inline(always)]
    pub fn after(self, moves: usize) -> usize {
        self.lines.to_le_bytes()[moves].into()
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.lines == 0
    }

    #[inline(always)]
    fn take_next(&mut self) -> u8 {
        let next = self.lines as u8;
        self.lines >>= u8::BITS;
        next
    }

    /// The opponent must spend their next attack on the lines that the bot has just sent.
    #[inline(always)]
    fn weaken_next(&mut self, sent: u8) {
        self.lines -= u64::from(sent.min(self.lines as u8));
    }
}

/// What a move has done.
struct MoveResult {
    clear: Clear,
    attacks: Attacks,
    garbage_dug: u8,
    time_ms: u64,
}

/// Returns what a move earns towards the objective. An ordinary move earns about nothing, which keeps values near
/// zero. The move has led to `after`, whose `lines_left` do not count its lines yet.
#[inline(always)]
fn earned(result: &MoveResult, after: &BotPosition, terms: &BotTerms) -> f32 {
    match terms.objective {
        Objective::Versus => {
            let usual = if terms.has_bonuses { USUAL_ATTACK } else { USUAL_ATTACK_WITHOUT_BONUSES };
            attack_earned(result, terms) - usual * result.time_ms as f32 / terms.usual_piece_ms() as f32
        }
        Objective::Dig => PIECES_PER_GARBAGE_ROW * f32::from(result.garbage_dug) - 1.0,
        Objective::Points => {
            let usual = if terms.has_bonuses { USUAL_POINTS } else { USUAL_POINTS_WITHOUT_BONUSES };
            let points = |clear: &Clear| terms.scoring.points(clear, 1, 1) as f32;
            let quad = Clear { lines: 4, ..Clear::default() };
            4.0 * points(&result.clear) / points(&quad) - usual
        }
        Objective::Lines => {
            let delay = (result.time_ms - terms.pace_ms) as f32 / terms.pace_ms as f32;
            let mess = COST_OF_A_ROW_WITH_HOLES * after.stack.rows_with_holes().count_ones() as f32;
            -(delay + mess + wasted_share(result, after))
        }
        // A move that breaks the combo is not played, so a position is worth its chances of lasting.
        Objective::Combo => 0.0,
    }
}

/// Returns the lines of attack that a move is credited with. They are counted without the multiplier, so that values
/// keep their size as it rises. A surge is credited in part as it is charged, since its release lies further off than
/// any search looks, and the rest then.
#[inline]
fn attack_earned(result: &MoveResult, terms: &BotTerms) -> f32 {
    let MoveResult { clear, attacks, .. } = result;
    if clear.lines == 0 {
        return 0.0;
    }
    let plain = |lines: u64| 100.0 * lines as f32 / terms.factor.percent().max(1) as f32;
    let Some(surge) = terms.attack.surge else { return plain(attacks.total()) };

    let count = clear.back_to_back_count;
    let charged = surge.lines_at(count) - surge.lines_at(count.saturating_sub(1));
    plain(attacks.total()) + SHARE_OF_A_CHARGED_LINE * (charged as f32 - plain(attacks.surge))
}

/// Returns the share of the last piece that a race to a number of lines does not need. Every cell is needed until
/// the board has enough for those lines.
fn wasted_share(result: &MoveResult, after: &BotPosition) -> f32 {
    let Some(lines_left) = after.lines_left else { return 0.0 };
    let lines_to_fill = i32::from(lines_left) - result.clear.lines as i32;
    let spare_cells = after.stack.cells() as i32 - lines_to_fill * i32::from(after.stack.field().width());
    spare_cells.clamp(0, CELLS_IN_A_PIECE) as f32 / CELLS_IN_A_PIECE as f32
}
