//! Tells a line's count from its price. Where the words leave that open, the reading that comes nearest to the
//! item's value wins.

use crate::language::money::Money;
use crate::language::term::Term;
use crate::language::terms::Piece;
use crate::world::trades::Side;

/// A lone number is a price if it is within this factor of one.
const LIKELY_PRICE_FACTOR: f64 = 2.0;

#[derive(Default)]
pub(super) struct Figures {
    pub count: Option<u32>,
    price: Option<Figure>,
    is_each: Option<bool>,
    /// The line could well be read another way.
    pub is_guess: bool,
}

/// What is known apart from the line.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub money: &'a Money,
    pub side: Side,
    pub value: u64,
    /// The count if the line gives none.
    pub usual_count: u32,
    /// How many the seller has, if that is known.
    pub stock: Option<u32>,
    /// There is an offer on the table, for a count that the player did not choose.
    pub is_count_awaited: bool,
    /// There is an offer on the table, for the player's own count.
    pub is_count_agreed: bool,
}

impl<'a> Setting<'a> {
    pub fn new(money: &'a Money, side: Side, value: u64) -> Self {
        Self {
            money,
            side,
            value,
            usual_count: 1,
            stock: None,
            is_count_awaited: false,
            is_count_agreed: false,
        }
    }
}

#[derive(Clone, Copy)]
struct Figure {
    number: f64,
    has_coin: bool,
    is_after_for: bool,
    role: Option<Role>,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Count,
    Price,
}

impl Figures {
    pub fn read(pieces: &[Piece], setting: Setting) -> Self {
        let has = |term| pieces.iter().any(|piece| piece.is(term));
        let telling: Vec<_> = pieces.iter().filter(|it| !it.is(Term::Filler)).collect();
        let all: Vec<_> = (0..telling.len())
            .filter_map(|index| Figure::at(index, &telling, setting.side))
            .collect();
        let with = |role| all.iter().copied().filter(move |it| it.role == role);
        let (mut count, mut price) = (
            with(Some(Role::Count)).next(),
            with(Some(Role::Price)).next_back(),
        );
        let mut figures = Self {
            is_each: (has(Term::Each) || has(Term::Total)).then_some(has(Term::Each)),
            ..Self::default()
        };
        let distance = |price: Figure, count: f64| figures.nearest(price, count, setting).1;
        match (count, price, &with(None).collect::<Vec<_>>()[..]) {
            // "208 is a ripoff, 235"
            (None, None, &[_, last]) if setting.is_count_agreed && !last.is_after_for => {
                price = Some(last)
            }
            (None, None, &[first, second]) => {
                let is_count_first =
                    distance(second, first.number) <= distance(first, second.number);
                let (a, b) = if is_count_first {
                    (first, second)
                } else {
                    (second, first)
                };
                (count, price) = (Some(a), Some(b));
            }
            (None, None, &[only]) => {
                let is_near = distance(only, setting.usual_count.into()) < LIKELY_PRICE_FACTOR;
                let is_price = match setting.stock {
                    _ if has(Term::Asking) => false,
                    _ if only.is_after_for => true,
                    Some(stock) if only.number > stock.into() => true,
                    // The bot has just asked how many.
                    None if setting.is_count_awaited => false,
                    _ => is_near,
                };
                *(if is_price { &mut price } else { &mut count }) = Some(only);
                let could_be_count = setting.stock.is_some_and(|it| only.number <= it.into());
                figures.is_guess = if is_price {
                    could_be_count && setting.is_count_awaited && !only.is_after_for
                } else {
                    !setting.is_count_awaited
                };
            }
            (Some(_), None, &[.., last]) => price = Some(last),
            (None, Some(_), &[first, ..]) => count = Some(first),
            _ => {}
        }
        // "5 for 100" is a total.
        if count.is_some() && all.iter().any(|it| it.is_after_for) {
            figures.is_each.get_or_insert(false);
        }
        let is_whole = |it: &Figure| it.number.fract() == 0.0 && it.number >= 1.0;
        figures.count = count.filter(is_whole).map(|it| it.number as u32);
        figures.price = price;
        let used_count = usize::from(figures.count.is_some()) + usize::from(price.is_some());
        figures.is_guess |= all.len() > used_count;
        if has(Term::Vague) {
            return Self {
                is_guess: true,
                ..Self::default()
            };
        }
        figures
    }

    /// The total that the player names for this many.
    pub fn total(&self, count: u32, setting: Setting) -> Option<u128> {
        Some(self.nearest(self.price?, count.into(), setting).0.round() as u128)
    }

    /// Returns the likeliest total for a price, and the factor by which it is off the value.
    fn nearest(&self, price: Figure, count: f64, setting: Setting) -> (f64, f64) {
        let worth = count * setting.value as f64;
        let coins = setting
            .money
            .worths()
            .filter(|_| !price.has_coin)
            .chain([1]);
        let sums = coins.map(|coin| price.number * coin as f64);
        let totals = sums.flat_map(|sum| [(true, sum * count), (false, sum)]);
        let allowed = totals.filter(|(is_each, _)| self.is_each.is_none_or(|it| it == *is_each));
        let measured = allowed.map(|(_, total)| (total, (total / worth).max(worth / total)));
        measured
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .unwrap_or_default()
    }
}

impl Figure {
    fn at(index: usize, pieces: &[&Piece], side: Side) -> Option<Self> {
        let is = |offset: isize, terms: &[Term]| {
            let piece = index
                .checked_add_signed(offset)
                .and_then(|it| pieces.get(it));
            piece.is_some_and(|piece| piece.is_any(terms))
        };
        let mut after = pieces[index + 1..].iter();
        let named = after.find(|it| !it.is(Term::Mine) && !it.is(Term::Yours));
        let is_before_item = named.is_some_and(|it| it.item().is_some() || it.is(Term::Pronoun));
        let is_for_the_goods =
            is(1, &[Term::For]) && !pieces[index + 1..].iter().any(|it| it.is_figure());
        let (number, role) = match *pieces[index] {
            Piece::Money(sum) => (sum, Some(Role::Price)),
            Piece::Count(count) => (count.into(), Some(Role::Count)),
            Piece::Number(number) if is_before_item => (number, Some(Role::Count)),
            Piece::Number(number) => {
                let is_price =
                    is(1, &[Term::Each, Term::Total]) || is(-1, &[Term::Price, Term::Paying]);
                // "ill take 100" is a count from a buyer, and perhaps a price from a seller.
                let is_count = is(-1, &[Term::Count]) && side == Side::Sell;
                let role = (is_price || is_for_the_goods).then_some(Role::Price);
                (number, role.or(is_count.then_some(Role::Count)))
            }
            _ if is(0, &[Term::Article]) && is_before_item => (1.0, Some(Role::Count)),
            _ => return None,
        };
        Some(Self {
            number,
            has_coin: matches!(pieces[index], Piece::Money(_)),
            is_after_for: is(-1, &[Term::For]),
            role,
        })
    }
}
