//! Reads whether a line is about a trade, who would sell, and what.

use smol_str::SmolStr;

use super::goods::Goods;
use crate::language::Reading;
use crate::language::intent::{
    AFFIRM, ASK_FOR_ITEM, ASK_PRICE, DENY, FOLLOW_UP, TRADE_ITEM, is_specific,
};
use crate::language::line::TaggedLine;
use crate::language::ranker::Meaning;
use crate::language::screen::Screening;
use crate::language::term::Term;
use crate::language::terms::{Mention, Piece};
use crate::world::conversation::Conversation;
use crate::world::trades::{Deal, QUESTION, Side};

const TRADE_INTENTS: [&str; 3] = [TRADE_ITEM, ASK_PRICE, ASK_FOR_ITEM];
const VERBS: [Term; 4] = [Term::Buying, Term::Selling, Term::Buy, Term::Sell];
/// For this many turns after a bot's line about a trade, an item's name is enough to start another.
const AFTER_TRADE_TURN_COUNT: usize = 3;

/// A line, cut into the pieces of a trade. Bots are quick to name terms, which does no harm, and slow to close.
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
    is_negated: bool,
    is_wondering: bool,
    is_just_quoted: bool,
    is_after_trade: bool,
    is_after_price_check: bool,
}

impl<'a> Proposal<'a> {
    /// `meanings` are those of the line's parts, with the main one last.
    pub fn read(
        typed: &str,
        reading: &Reading,
        meanings: &[&'a Meaning],
        conversation: &Conversation,
        goods: Goods,
    ) -> Option<Self> {
        let (lexicon, settings) = (&goods.reference.language.lexicon, &goods.world.settings);
        let line = &reading.line;
        let is_of_trade = |it: &&&Meaning| TRADE_INTENTS.contains(&it.intent(settings.threshold));
        let meaning = meanings.iter().rfind(is_of_trade).or(meanings.last())?;
        let has_spoken_of = |intent| {
            let mut latest = conversation
                .turns()
                .iter()
                .rev()
                .take(AFTER_TRADE_TURN_COUNT);
            latest.any(|turn| turn.is_by_bot() && turn.intent() == intent)
        };
        let mut proposal = Self {
            pieces: lexicon.terms.cut(&line.tokens, line.whole(), |_| None),
            intent: meaning.intent(settings.threshold),
            is_plain: false,
            is_sure: false,
            is_barred: typed.contains(['$', '€', '£']),
            is_negated: lexicon.grammar.negation(line, &line.whole()).is_some(),
            is_wondering: lexicon.terms.is_wondering(typed),
            is_just_quoted: conversation.question() == Some(QUESTION),
            is_after_trade: has_spoken_of(TRADE_ITEM),
            is_after_price_check: has_spoken_of(ASK_PRICE),
        };
        proposal.is_barred |= proposal.has(Term::Barred);
        // Most chat stops here, before the costlier search for items.
        let is_in_context =
            conversation.deal.is_some() || proposal.is_after_trade || is_of_trade(&meaning);
        if !(is_in_context
            || proposal.has_figure()
            || proposal.has_any(&VERBS)
            || proposal.has(Term::Asking))
        {
            return None;
        }
        proposal.pieces = cut(line, goods, |start| goods.named_at(line, start));
        if proposal.item().is_none()
            && proposal.names_something_else(true)
            && (is_in_context || proposal.has_any(&VERBS))
        {
            proposal.pieces = cut(line, goods, |start| {
                goods.priced_with(line.tokens.get(start)?)
            });
        }
        proposal.is_plain = !proposal.pieces.contains(&Piece::Other);
        let is_confident = meaning.confidence >= settings.action_threshold
            && [TRADE_ITEM, ASK_FOR_ITEM, AFFIRM].contains(&proposal.intent);
        let takes_it =
            proposal.is_just_quoted && proposal.has(Term::Yes) && proposal.has_any(&VERBS);
        let is_harmless = meaning.screening <= Screening::LikelyHarmless;
        let is_clear = proposal.has(Term::Accepting) || (is_harmless && (is_confident || takes_it));
        proposal.is_sure = !proposal.has(Term::Hedging)
            && (proposal.is_plain || (is_clear && !proposal.is_negated));
        (proposal.is_plain || meaning.screening < Screening::Suspect).then_some(proposal)
    }

    pub fn has(&self, term: Term) -> bool {
        self.has_any(&[term])
    }

    fn has_any(&self, terms: &[Term]) -> bool {
        self.pieces.iter().any(|piece| piece.is_any(terms))
    }

    pub fn items(&self) -> impl Iterator<Item = &Mention> {
        self.pieces.iter().filter_map(Piece::item)
    }

    pub fn has_figure(&self) -> bool {
        self.pieces.iter().any(Piece::is_figure)
    }

    fn has_price(&self) -> bool {
        let has_money = self.pieces.iter().any(|it| matches!(it, Piece::Money(_)));
        has_money || (self.has_figure() && self.has_any(&[Term::Each, Term::Paying]))
    }

    pub fn is_question(&self) -> bool {
        self.pieces.contains(&Piece::Question)
    }

    pub fn accepts(&self) -> bool {
        let is_yes = self.has(Term::Yes) || self.intent == AFFIRM;
        (self.has(Term::Accepting) || (is_yes && self.is_just_quoted)) && !self.declines()
    }

    /// Whether the line asks for the goods, as "ill take 5" does and "just 5" does not.
    pub fn orders(&self) -> bool {
        self.accepts() || self.has(Term::Wanting) || self.has_any(&VERBS)
    }

    /// Whether the player walks away. "no, 90" and "never mind, sell me coal" carry on.
    pub fn declines(&self) -> bool {
        let says_no = self.has(Term::No) || self.intent == DENY;
        let is_no = self.is_just_quoted && says_no && !self.has(Term::Accepting);
        match self.pieces.iter().rposition(|it| it.is(Term::Declining)) {
            Some(place) => !self.pieces[place + 1..]
                .iter()
                .any(|it| it.is_figure() || it.is_any(&VERBS)),
            None => {
                is_no && !self.has_figure() && !self.has(Term::Haggling) && !self.has_any(&VERBS)
            }
        }
    }

    /// Whether the player wants something for nothing.
    pub fn begs(&self) -> bool {
        let is_paying =
            self.has_price() || (self.has_figure() && self.has_any(&[Term::For, Term::Buy]));
        self.intent == ASK_FOR_ITEM && !is_paying && !self.accepts()
    }

    pub fn is_only_asking(&self) -> bool {
        self.intent == ASK_PRICE
    }

    fn is_other_business(&self) -> bool {
        is_specific(self.intent)
            && !TRADE_INTENTS.contains(&self.intent)
            && ![AFFIRM, DENY, FOLLOW_UP].contains(&self.intent)
    }

    /// Whether the line asks for a trade, so that even a refusal is an answer to it.
    pub fn opens(&self) -> bool {
        let has_goods = self.items().next().is_some() || self.has_figure();
        // "how much is iron" asks what it is worth, and "how much for 5" what the bot wants for it.
        let is_about_stock =
            self.stated_side().is_some() || self.has_figure() || self.has(Term::All);
        let is_asking = self.intent == ASK_PRICE || (self.is_plain && self.has(Term::Asking));
        let is_by_words = if self.is_plain {
            (has_goods && self.has_any(&VERBS)) || self.has_price()
        } else {
            self.item().is_some() && self.has_any(&[Term::Buying, Term::Selling])
        };
        let is_by_meaning =
            [TRADE_ITEM, ASK_FOR_ITEM].contains(&self.intent) || (is_asking && is_about_stock);
        let is_denied = self.is_negated && !has_goods && !self.has_any(&VERBS) && !self.declines();
        (is_by_meaning && !is_denied) || (is_by_words && !self.has(Term::Unrelated))
    }

    /// Whether the line may be after a trade, as "need 2 potions" may. It is answered only with terms.
    pub fn hints(&self) -> bool {
        let is_wanted = self.has_figure() && self.has(Term::Wanting);
        let is_next = self.is_after_trade
            && (self.is_plain || self.has_figure())
            && !self.is_other_business()
            && !self.is_only_asking();
        let has_item = self.item().is_some() || (self.is_after_price_check && self.is_plain);
        has_item && (is_wanted || is_next) && !self.has(Term::Unrelated)
    }

    /// Whether the line carries on with the offer on the table.
    pub fn continues(&self, deal: &Deal) -> bool {
        let is_answer = self.accepts() || self.declines() || self.has(Term::Haggling);
        let is_about_terms = if self.is_plain {
            is_answer || self.has_figure() || self.has_any(&[Term::All, Term::Asking])
        } else {
            let has_terms = self.has_figure()
                && (self.is_just_quoted || self.has_any(&[Term::Price, Term::For, Term::Total]));
            self.has_price()
                || self.has(Term::Accepting)
                || (self.is_just_quoted && self.has(Term::Declining))
                || (has_terms && self.has(Term::Wanting))
                || ((is_answer || has_terms) && !self.is_other_business())
        };
        is_about_terms && self.items().all(|item| item.id == deal.item)
    }

    /// Whether the line names a thing that is no known item, as "your sword" does. `is_wary` also counts a word after a
    /// number, an article or a verb, as in "5 dragons".
    pub fn names_something_else(&self, is_wary: bool) -> bool {
        let leads_to_a_thing = |piece: &Piece| {
            let may_lead =
                matches!(piece, Piece::Number(_) | Piece::Count(_)) || piece.is_any(&VERBS);
            piece.is_any(&[Term::Mine, Term::Yours])
                || (is_wary && (may_lead || piece.is(Term::Article)))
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
        let mut pairs = self.pieces.windows(2);
        let is_beside_other = pairs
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
        if let Some(side) = owner.or_else(|| self.first_side(Term::Buying, Term::Selling)) {
            return Some((side, true));
        }
        // "selling iron" sells, and "selling iron?" asks if the bot does. With a figure, it sells again.
        let side = self.first_side(Term::Buy, Term::Sell)?;
        let is_turned = self.is_wondering || (self.is_question() && !self.has_figure());
        Some((
            if is_turned { side.opposite() } else { side },
            !self.is_wondering && !self.is_question(),
        ))
    }

    /// Returns the bot's side as weaker words suggest it, and whether that is sure. Only a buyer names a price to pay.
    pub fn likely_side(&self) -> Option<(Side, bool)> {
        let counts_goods = |three: &[Piece]| three[0].is(Term::Paying) && three[2].item().is_some();
        if self.begs() || (self.has(Term::Paying) && !self.pieces.windows(3).any(counts_goods)) {
            return Some((Side::Sell, true));
        }
        Some((self.first_side(Term::Wanting, Term::Having)?, false))
    }

    fn first_side(&self, of_buyer: Term, of_seller: Term) -> Option<Side> {
        let sides = [(of_buyer, Side::Sell), (of_seller, Side::Buy)];
        let side_of = |piece: &Piece| sides.iter().find(|it| piece.is(it.0)).map(|it| it.1);
        self.pieces.iter().find_map(side_of)
    }
}

/// Cuts a line, and leaves out what a negated clause says, as in "not 40, only 15".
fn cut(line: &TaggedLine, goods: Goods, item_at: impl Fn(usize) -> Option<Mention>) -> Vec<Piece> {
    let lexicon = &goods.reference.language.lexicon;
    let (mut pieces, mut denied_item, mut start) = (Vec::new(), None, 0);
    for end in line.tokens.pauses().chain([line.tokens.len()]) {
        let mut clause = lexicon.terms.cut(&line.tokens, start..end, &item_at);
        // Among other words, as in "big deal", an acceptance is no more than a yes.
        if clause.contains(&Piece::Other) {
            let acceptances = clause.iter_mut().filter(|it| it.is(Term::Accepting));
            acceptances.for_each(|piece| *piece = Piece::Terms(vec![Term::Yes]));
        }
        // These have their negation in them, as "not enough" does.
        let is_answer = clause
            .iter()
            .any(|it| it.is_any(&[Term::Declining, Term::Haggling, Term::Yes]));
        if lexicon.grammar.negation(line, &(start..end)).is_some() && !is_answer {
            denied_item = clause.into_iter().find(|it| it.item().is_some());
            pieces.push(Piece::Other);
        } else {
            pieces.extend(clause);
        }
        start = end;
    }
    // "i have no coal, sell me some"
    let lacks_item =
        pieces.iter().all(|it| it.item().is_none()) && pieces.iter().any(|it| it.is_any(&VERBS));
    pieces.extend(denied_item.filter(|_| lacks_item));
    pieces
}
