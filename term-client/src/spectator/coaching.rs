//! Keeps a hint for the watched game up to date, with one question to its engine at a time.

use minoline_protocol::client::Mirror;
use minoline_protocol::messages::{Advice, Envelope, Message};
use minoline_protocol::types::{GameId, JobId, RequestId, State, Status};

use crate::sight::Sight;

/// What the engine has said of one position: its advice, or why it gives none.
pub type Answer = Result<Advice, String>;

#[derive(Default)]
pub struct Coaching {
    /// The last question.
    question: Option<Question>,
}

struct Question {
    game: GameId,
    id: RequestId,
    sight: Sight,
    job: Option<JobId>,
    answer: Option<Answer>,
}

impl Coaching {
    pub fn has_to_ask(&self, game: GameId, state: &State) -> bool {
        let is_open = self.question.as_ref().is_some_and(|question| question.answer.is_none());
        state.status == Status::Playing && state.piece.is_some() && !is_open && self.answer(game, state).is_none()
    }

    pub fn note_question(&mut self, game: GameId, state: &State, id: RequestId) {
        self.question = Some(Question { game, id, sight: Sight::of(state), job: None, answer: None });
    }

    /// The mirror must hold the states as they were just after this message.
    pub fn note_message(&mut self, envelope: &Envelope, mirror: &Mirror) {
        let Some(question) = &mut self.question else { return };
        let is_reply = envelope.id.as_ref() == Some(&question.id);
        match &envelope.message {
            Message::Job(started) if is_reply => {
                question.job = Some(started.job);
                // The game may have moved on while the question travelled.
                if let Some(state) = mirror.state(question.game) {
                    question.sight = Sight::of(state);
                }
            }
            Message::Error(refusal) if is_reply => question.answer = Some(Err(refusal.to_string())),
            Message::Advice(advice) if advice.job == question.job => question.answer = Some(Ok(advice.clone())),
            Message::JobFailed(failed) if Some(failed.job) == question.job => {
                question.answer = Some(Err(failed.message.clone()));
            }
            _ => {}
        }
    }

    /// Returns the answer, if it is about the position that the game is in.
    pub fn answer(&self, game: GameId, state: &State) -> Option<&Answer> {
        let question = self.question.as_ref()?;
        question.answer.as_ref().filter(|_| question.game == game && question.sight == Sight::of(state))
    }
}
