import type { Database } from './database.js';

/** How far the model has read a conversation. */
export interface SurveyMark {
  conversation: string;
  /** Its events up to this time have been read. */
  until: number;
  /** The requests in a row that held it and got no usable answer. */
  failures: number;
  at: number;
}

export function surveyMarks(db: Database): Map<string, SurveyMark> {
  const marks = db.all<SurveyMark>(
    'SELECT c.id AS conversation, until, failures, at FROM surveyed s JOIN conversations c ON c.key = s.conversation',
  );
  return new Map(marks.map((mark) => [mark.conversation, mark]));
}

export function saveSurveyMarks(db: Database, marks: SurveyMark[]): void {
  db.run(
    `INSERT OR REPLACE INTO surveyed SELECT c.key, value ->> 'until', value ->> 'failures', value ->> 'at'
     FROM json_each(?) CROSS JOIN conversations c ON c.id = value ->> 'conversation'`,
    JSON.stringify(marks),
  );
}
