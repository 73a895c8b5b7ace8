//! Reads whether a line is about a trade, who would sell, and what.

use smol_str::SmolStr;

use super::goods::Goods;
use crate::language::Reading;
use crate::language::intent::{
    AFFIRM, ASK_FOR_ITEM, ASK_PRICE, DENY, FOLLOW_UP, TRADE_ITEM, is_specific,
};
use crate::language::ranker::Meaning;
use crate::language::screen::Screening;
use crate::language::term::Term;
use crate::language::terms::{Mention, Piece};
use crate::world::trades::{Deal, Side};

/// A line, cut into the pieces of a trade.
pub(super) struct Proposal<'a> {
    pub pieces: Vec<Piece>,
    /// The likeliest of the line's meanings that is about trading, or else its main one.
    intent: &'a str,
    /// Every word has its part in a trade, so the line can mean nothing else.
    is_plain: bool,
    /// The line is understood well enough to act on.
    pub is_sure: bool,
    /// The line offers real money, or asks for something else that no bot may do.
    pub is_barred: bool,
    is_doubtful: bool,
    is_wondering: bool,
    pub is_just_quoted: bool,
}

impl<'a> Proposal<'a> {
    /// `meanings` are those of the line's parts, with the main one last.
    pub fn read(
        typed: &str,
        reading: &Reading,
        meanings: &[&'a Meaning],
        is_just_quoted: bool,
        goods: Goods,
    ) -> Option<Self> {
        let (lexicon, settings) = (&goods.reference.language.lexicon, &goods.world.settings);
        let line = &reading.line;
        let pieces = lexicon
            .terms
            .cut(&line.tokens, |start| goods.named_at(line, start));
        let is_of_trade = |it: &&&Meaning| {
            [TRADE_ITEM, ASK_PRICE, ASK_FOR_ITEM].contains(&it.intent(settings.threshold))
        };
        let meaning = meanings.iter().rfind(is_of_trade).or(meanings.last())?;
        let is_plain = !pieces.contains(&Piece::Other);
        let is_negated = lexicon.grammar.negation(line, &line.whole()).is_some();
        let is_harmless = meaning.screening <= Screening::LikelyHarmless;
        let is_confident = meaning.confidence >= settings.action_threshold;
        let intent = meaning.intent(settings.threshold);
        let is_expected = [TRADE_ITEM, ASK_FOR_ITEM, AFFIRM].contains(&intent);
        let is_barred =
            pieces.iter().any(|piece| piece.is(Term::Barred)) || typed.contains(['$', '€', '£']);
        (is_plain || meaning.screening < Screening::Suspect).then(|| Self {
            pieces,
            intent,
            is_plain,
            is_barred,
            is_sure: is_plain || (is_expected && is_confident && is_harmless && !is_negated),
            is_doubtful: is_negated && !is_plain,
            is_wondering: lexicon.terms.is_wondering(typed),
            is_just_quoted,
        })
    }

    pub fn has(&self, term: Term) -> bool {
        self.pieces.iter().any(|piece| piece.is(term))
    }

    pub fn items(&self) -> impl Iterator<Item = &Mention> {
        self.pieces.iter().filter_map(Piece::item)
    }

    pub fn has_figure(&self) -> bool {
        let is_figure =
            |it: &Piece| matches!(it, Piece::Number(_) | Piece::Count(_) | Piece::Money(_));
        self.pieces.iter().any(is_figure)
    }

    fn has_price(&self) -> bool {
        let has_money = self.pieces.iter().any(|it| matches!(it, Piece::Money(_)));
        has_money
            || (self.has_figure() && [Term::Each, Term::Paying].iter().any(|it| self.has(*it)))
    }

    pub fn is_question(&self) -> bool {
        self.pieces.contains(&Piece::Question)
    }

    pub fn accepts(&self) -> bool {
        let is_yes = self.has(Term::Yes) || self.intent == AFFIRM;
        (self.has(Term::Accepting) || (is_yes && self.is_just_quoted)) && !self.declines()
    }

    pub fn declines(&self) -> bool {
        let is_no = self.has(Term::No) || self.intent == DENY;
        self.has(Term::Declining) || (is_no && self.is_just_quoted)
    }

    /// Whether the player wants something for nothing.
    pub fn begs(&self) -> bool {
        let is_paying = self.has_price()
            || [Term::For, Term::Buy]
                .iter()
                .any(|it| self.has(*it) && self.has_figure());
        self.intent == ASK_FOR_ITEM && !is_paying && !self.accepts()
    }

    /// Whether the line starts a trade by itself.
    pub fn opens(&self) -> bool {
        let has_side = self.stated_side().is_some();
        // "how much is iron" asks what it is worth, and "how much for 5" what the bot wants for it.
        let is_about_stock = has_side || self.has_figure() || self.has(Term::All);
        let is_asking = self.intent == ASK_PRICE || (self.is_plain && self.has(Term::Asking));
        let has_goods = self.items().next().is_some() || self.has_figure();
        let is_by_words =
            self.is_plain && ((has_side && has_goods && self.has_verb()) || self.has_price());
        (!self.is_doubtful || self.has(Term::Declining))
            && ([TRADE_ITEM, ASK_FOR_ITEM].contains(&self.intent)
                || (is_asking && is_about_stock)
                || is_by_words)
    }

    /// Whether the line carries on with the offer on the table.
    pub fn continues(&self, deal: &Deal) -> bool {
        let is_other_business = is_specific(self.intent)
            && ![TRADE_ITEM, ASK_PRICE, AFFIRM, DENY, FOLLOW_UP].contains(&self.intent);
        let is_answer = self.accepts() || self.declines() || self.has(Term::Haggling);
        let is_about_terms = if self.is_plain {
            is_answer || self.has_figure() || self.has(Term::All) || self.has(Term::Asking)
        } else {
            let marks = [Term::Price, Term::For, Term::Total];
            let has_terms = self.has_figure() && marks.iter().any(|it| self.has(*it));
            self.has_price() || ((is_answer || has_terms) && !is_other_business)
        };
        is_about_terms && self.items().all(|item| item.id == deal.item)
    }

    pub fn is_only_asking(&self) -> bool {
        self.intent == ASK_PRICE
    }

    /// Whether the line names a thing that is no known item, as "your sword" and "5 dragons" may.
    pub fn names_something_else(&self) -> bool {
        let leads_to_a_thing = |piece: &Piece| {
            let terms = [
                Term::Mine,
                Term::Yours,
                Term::Article,
                Term::Buy,
                Term::Sell,
                Term::Buying,
                Term::Selling,
            ];
            matches!(piece, Piece::Number(_) | Piece::Count(_))
                || terms.iter().any(|it| piece.is(*it))
        };
        let telling: Vec<_> = self
            .pieces
            .iter()
            .filter(|it| !it.is(Term::Filler))
            .collect();
        telling
            .windows(2)
            .any(|pair| leads_to_a_thing(pair[0]) && *pair[1] == Piece::Other)
    }

    /// Returns the item that the line names, and whether it is surely that one: "copper ore" is no iron ore.
    pub fn item(&self) -> Option<(&SmolStr, bool)> {
        let mention = self.items().max_by_key(|it| it.is_whole)?;
        let is_beside_other = self
            .pieces
            .windows(2)
            .any(|pair| pair.contains(&Piece::Other) && pair.iter().any(|it| it.item().is_some()));
        Some((&mention.id, mention.is_whole || !is_beside_other))
    }

    /// Returns the bot's side as the words give it, and whether they leave no doubt.
    pub fn stated_side(&self) -> Option<(Side, bool)> {
        let owner = self
            .pieces
            .windows(2)
            .find_map(|pair| match pair[1].item() {
                Some(_) if pair[0].is(Term::Mine) => Some(Side::Buy),
                Some(_) if pair[0].is(Term::Yours) => Some(Side::Sell),
                _ => None,
            });
        let first = |for_buyer, for_seller| {
            let sides = [(for_buyer, Side::Sell), (for_seller, Side::Buy)];
            let side_of = |piece: &Piece| sides.iter().find(|it| piece.is(it.0)).map(|it| it.1);
            self.pieces.iter().find_map(side_of)
        };
        if let Some(side) = owner.or_else(|| first(Term::Buying, Term::Selling)) {
            return Some((side, true));
        }
        // "selling iron" sells, and "selling iron?" asks if the bot does. With a price, it sells again.
        let side = first(Term::Buy, Term::Sell)?;
        let is_turned = self.is_wondering || (self.is_question() && !self.has_price());
        Some((
            if is_turned { side.opposite() } else { side },
            !self.is_wondering && !self.is_question(),
        ))
    }

    /// Whether the player names a price that they would pay, as only a buyer does.
    pub fn is_paying(&self) -> bool {
        let counts_goods = |three: &[Piece]| three[0].is(Term::Paying) && three[2].item().is_some();
        self.has(Term::Paying) && !self.pieces.windows(3).any(counts_goods)
    }

    fn has_verb(&self) -> bool {
        [Term::Buying, Term::Selling, Term::Buy, Term::Sell]
            .iter()
            .any(|it| self.has(*it))
    }
}
