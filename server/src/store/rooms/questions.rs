//! A room's questions and their answers. The core's own types are kept as JSON.

use pipescope_core::limits;
use serde::{Deserialize, Serialize};

use super::{Refusal, Turn};
use crate::store::models::User;
use crate::store::{Change, ModelText, Store, StoreError, now, size};

/// A question as the core worked it out.
#[derive(Serialize, Deserialize)]
pub struct Posing {
    pub prompt: String,
    pub right_answer: String,
    pub posed: String,
    pub solution: String,
    pub judgement: String,
}

/// What the core made of an answer.
#[derive(Clone, Serialize, Deserialize)]
pub struct Mark {
    pub label: String,
    pub is_right: bool,
    pub judgement: String,
}

/// A nickname; the question's number, prompt and right answer; the answer's label, whether it is right, and its delay.
pub type ResultRow = (String, Option<i64>, Option<String>, Option<String>, Option<String>, Option<i64>, Option<i64>);

impl Store {
    /// It takes the place of the question on screen. Returns its number.
    pub async fn ask(
        &self,
        room: &str,
        scenario: &str,
        hosted: Option<&ModelText>,
        question: &str,
        posing: &Posing,
    ) -> Result<i64, StoreError> {
        let Turn { mut transaction, .. } = self.turn(room).await?;
        let next = sqlx::query_scalar("SELECT count(*) + 1 FROM questions WHERE room = $1").bind(room);
        let number: i64 = next.fetch_one(&mut *transaction).await?;
        if number > limits::ROOM_QUESTIONS {
            return Err(Refusal::TooManyQuestions.into());
        }
        let Posing { prompt, right_answer, posed, solution, judgement } = posing;
        let texts: [&str; 7] = [prompt, right_answer, posed, solution, judgement, question, scenario];
        let insert = sqlx::query(
            "INSERT INTO questions (room, number, asked_at, prompt, right_answer, posed, solution, judgement, question, scenario)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)",
        );
        let insert =
            texts.into_iter().fold(insert.bind(room).bind(number).bind(now()), |insert, text| insert.bind(text));
        insert.execute(&mut *transaction).await?;
        if let Some(model) = hosted {
            self.use_model(&mut transaction, model, User::Room(room)).await?;
        }
        let update = sqlx::query("UPDATE rooms SET question = $1, is_revealed = 0 WHERE id = $2");
        update.bind(number).bind(room).execute(&mut *transaction).await?;
        self.finish(transaction, room, size(&texts.concat()), Change::Room).await?;
        Ok(number)
    }

    /// Ends the answering, and either reveals the result or takes the question off the screen.
    pub async fn end_question(&self, room: &str, number: i64, reveals: bool) -> Result<(), StoreError> {
        let Turn { mut transaction, .. } = self.turn(room).await?;
        let update = sqlx::query(
            "UPDATE rooms SET question = $1, is_revealed = $2 WHERE id = $3 AND question = $4 AND question > 0",
        );
        let update = update.bind(if reveals { number } else { 0 }).bind(i64::from(reveals)).bind(room).bind(number);
        if update.execute(&mut *transaction).await?.rows_affected() == 0 {
            return Err(Refusal::NotOpen.into());
        }
        self.changes.commit(transaction, Change::Room(room.into())).await
    }

    pub async fn is_open(&self, room: &str, number: i64) -> Result<bool, StoreError> {
        let query =
            sqlx::query("SELECT id FROM rooms WHERE id = $1 AND question = $2 AND question > 0 AND is_revealed = 0");
        Ok(query.bind(room).bind(number).fetch_optional(&self.reader).await?.is_some())
    }

    pub async fn posing(&self, room: &str, number: i64) -> Result<Posing, StoreError> {
        let query = sqlx::query_as(
            "SELECT prompt, right_answer, posed, solution, judgement FROM questions WHERE room = $1 AND number = $2",
        );
        let row = query.bind(room).bind(number).fetch_optional(&self.reader).await?;
        let (prompt, right_answer, posed, solution, judgement) = row.ok_or(Refusal::NoRoom)?;
        Ok(Posing { prompt, right_answer, posed, solution, judgement })
    }

    /// Its Scenario and the question itself.
    pub async fn question(&self, room: &str, number: i64) -> Result<Option<(String, String)>, StoreError> {
        let query = sqlx::query_as("SELECT scenario, question FROM questions WHERE room = $1 AND number = $2");
        Ok(query.bind(room).bind(number).fetch_optional(&self.reader).await?)
    }

    /// It takes the place of the participant's earlier one. Returns once it is durable.
    pub async fn answer(
        &self,
        room: &str,
        question: i64,
        participant: i64,
        answer: &str,
        mark: &Mark,
    ) -> Result<(), StoreError> {
        let Turn { mut transaction, open_question, .. } = self.turn(room).await?;
        if open_question != Some(question) {
            return Err(Refusal::NotOpen.into());
        }
        let earlier = sqlx::query_scalar(
            "SELECT coalesce(bytes, 0)
             FROM participants LEFT JOIN answers ON answers.room = $1 AND question = $2 AND participant = $3
             WHERE participants.room = $1 AND number = $3 AND nickname IS NOT NULL",
        );
        let earlier = earlier.bind(room).bind(question).bind(participant).fetch_optional(&mut *transaction).await?;
        let freed: i64 = earlier.ok_or(Refusal::Removed)?;
        let bytes = size(answer) + mark.judgement.len() as i64;
        sqlx::query(
            "INSERT INTO answers (room, question, participant, answered_at, bytes, label, is_right, answer, judgement)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
             ON CONFLICT (room, question, participant)
             DO UPDATE SET answered_at = $4, bytes = $5, label = $6, is_right = $7, answer = $8, judgement = $9",
        )
        .bind(room)
        .bind(question)
        .bind(participant)
        .bind(now())
        .bind(bytes)
        .bind(&mark.label)
        .bind(i64::from(mark.is_right))
        .bind(answer)
        .bind(&mark.judgement)
        .execute(&mut *transaction)
        .await?;
        self.finish(transaction, room, bytes - freed, Change::Class).await
    }

    pub async fn answer_of(&self, room: &str, question: i64, participant: i64) -> Result<Option<String>, StoreError> {
        let query =
            sqlx::query_scalar("SELECT answer FROM answers WHERE room = $1 AND question = $2 AND participant = $3");
        Ok(query.bind(room).bind(question).bind(participant).fetch_optional(&self.reader).await?)
    }

    /// Each participant's number, answer and judgement.
    pub async fn answers(&self, room: &str, question: i64) -> Result<Vec<(i64, String, String)>, StoreError> {
        let query =
            sqlx::query_as("SELECT participant, answer, judgement FROM answers WHERE room = $1 AND question = $2");
        Ok(query.bind(room).bind(question).fetch_all(&self.reader).await?)
    }

    /// A row for each question and participant; before the first question, one for each participant.
    pub async fn results(&self, room: &str) -> Result<Vec<ResultRow>, StoreError> {
        let query = sqlx::query_as(
            "SELECT nickname, q.number, prompt, right_answer, label, is_right, answered_at - asked_at
             FROM participants p
             LEFT JOIN questions q ON q.room = p.room
             LEFT JOIN answers a ON a.room = p.room AND a.question = q.number AND a.participant = p.number
             WHERE p.room = $1 AND nickname IS NOT NULL ORDER BY q.number, p.number",
        );
        Ok(query.bind(room).fetch_all(&self.reader).await?)
    }
}
