//! Cuts a line into the pieces of a trade: numbers, sums of money, items and the words around them.

use std::ops::Range;

use smol_str::SmolStr;

use super::money::Money;
use super::normaliser::{Normaliser, Tokens};
use super::runs::Runs;
use super::tables::WordTables;
use super::term::Term;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Piece {
    Number(f64),
    /// A number in words, which is never a price by itself.
    Count(u32),
    /// A sum in the smallest coin.
    Money(f64),
    Item(Mention),
    Terms(Vec<Term>),
    Question,
    /// A word that has no part in a trade.
    Other,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Mention {
    pub id: SmolStr,
    pub token_count: usize,
    /// The line has the whole name, and not just a word of it.
    pub is_whole: bool,
}

pub(crate) struct Terms {
    pub money: Money,
    runs: Runs<Term>,
    counts: Runs<u32>,
    wondering: Vec<String>,
}

impl Piece {
    pub fn is(&self, term: Term) -> bool {
        matches!(self, Self::Terms(terms) if terms.contains(&term))
    }

    pub fn item(&self) -> Option<&Mention> {
        match self {
            Self::Item(mention) => Some(mention),
            _ => None,
        }
    }

    pub fn is_any(&self, terms: &[Term]) -> bool {
        terms.iter().any(|term| self.is(*term))
    }

    pub fn is_figure(&self) -> bool {
        matches!(self, Self::Number(_) | Self::Count(_) | Self::Money(_))
    }

    fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Count(count) => Some((*count).into()),
            _ => None,
        }
    }
}

impl Terms {
    pub fn new(tables: &WordTables, normaliser: &Normaliser) -> Self {
        let terms = tables.terms.iter().map(|(run, term)| (run.as_str(), *term));
        let (wondering, terms): (Vec<_>, Vec<_>) = terms.partition(|it| it.1 == Term::Wondering);
        let counts = tables.counts.iter();
        Self {
            money: tables.money.clone(),
            runs: Runs::new(terms, normaliser),
            counts: Runs::new(
                counts.map(|(run, count)| (run.as_str(), *count)),
                normaliser,
            ),
            wondering: wondering.iter().map(|it| it.0.to_lowercase()).collect(),
        }
    }

    /// "wanna buy" and "wtb" normalise alike, and mean opposite things.
    pub fn is_wondering(&self, typed: &str) -> bool {
        let mut words = crate::text::words(typed);
        words.any(|word| {
            self.wondering
                .iter()
                .any(|it| it.eq_ignore_ascii_case(word))
        })
    }

    /// Cuts one clause. `item_at` returns the item whose name starts at a token.
    pub fn cut(
        &self,
        tokens: &Tokens,
        clause: Range<usize>,
        item_at: impl Fn(usize) -> Option<Mention>,
    ) -> Vec<Piece> {
        let mut pieces = Vec::new();
        let mut index = clause.start;
        while let Some(token) = tokens.get(index).filter(|_| index < clause.end) {
            let (terms_end, terms) = self.runs.longest_from(tokens, index);
            let (count_end, counts) = self.counts.longest_from(tokens, index);
            let item = item_at(index);
            let item_end = index + item.as_ref().map_or(0, |item| item.token_count);
            let end = terms_end.max(count_end).max(item_end).max(index + 1);
            let coin = self.money.worth_of(token).filter(|_| end == index + 1);
            // "copper" is a coin in "5 ore for 9 copper", and an item in "5 copper for 9s".
            let is_coin = || item.is_none() || Self::wants_a_price(&pieces);
            if let Some((worth, number)) = coin.zip(pieces.last().and_then(Piece::number))
                && is_coin()
            {
                pieces.pop();
                push_money(number * worth as f64, &mut pieces);
            } else if let Some(count) = counts.first().filter(|_| count_end == end) {
                pieces.push(Piece::Count(**count));
            } else if terms_end == end {
                pieces.push(Piece::Terms(terms.into_iter().copied().collect()));
            } else if let Some(item) = item {
                pieces.push(Piece::Item(item));
            } else if coin.is_none() || !matches!(pieces.last(), Some(Piece::Money(_))) {
                self.push_token(token, &mut pieces);
            }
            index = end;
            if let [.., a, b] = &mut pieces[..]
                && (a.is(Term::Measure) || b.is(Term::Measure))
                && (a.number().is_some() || b.number().is_some())
            {
                (*a, *b) = (Piece::Other, Piece::Other);
            }
        }
        pieces
    }

    /// Reads a price that a pack gives, such as "about 95 gp". It must be one sum, for one item.
    pub fn price_in(&self, text: &str, normaliser: &Normaliser) -> Option<u64> {
        let mut tokens = Tokens::default();
        normaliser.normalise(text, &mut tokens);
        let mut pieces = self.cut(&tokens, 0..tokens.len(), |_| None);
        pieces.retain(|piece| !piece.is(Term::Filler) && !piece.is(Term::Each));
        match pieces[..] {
            [Piece::Number(price) | Piece::Money(price)] => Some(price.round() as u64),
            _ => None,
        }
    }

    /// Whether the number that the pieces end in stands where a price would.
    fn wants_a_price(pieces: &[Piece]) -> bool {
        let before = pieces.iter().rev().nth(1);
        let leads_to_price = |piece: &Piece| {
            matches!(piece, Piece::Money(_))
                || piece.is_any(&[Term::For, Term::Price, Term::Paying])
        };
        before.is_none_or(leads_to_price) || pieces.iter().any(|it| it.item().is_some())
    }

    fn push_token(&self, token: &str, pieces: &mut Vec<Piece>) {
        let is_numeric = token.starts_with(|letter: char| letter.is_ascii_digit());
        if token == "?" {
            pieces.push(Piece::Question);
        } else if let Some(number) = token.parse().ok().filter(|_| is_numeric) {
            pieces.push(Piece::Number(number));
        } else if let Some(count) = token.strip_prefix('x').and_then(|it| it.parse().ok()) {
            pieces.push(Piece::Count(count));
        } else if let Some(sum) = self.money.sum_in(token) {
            push_money(sum as f64, pieces);
        } else {
            pieces.push(Piece::Other);
        }
    }
}

/// "2g 50s" is one sum.
fn push_money(sum: f64, pieces: &mut Vec<Piece>) {
    match pieces.last_mut() {
        Some(Piece::Money(larger)) if *larger > sum => *larger += sum,
        _ => pieces.push(Piece::Money(sum)),
    }
}
