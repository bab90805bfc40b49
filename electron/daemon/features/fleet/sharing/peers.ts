import { randomBytes } from 'node:crypto';
import { HomeswarmError } from '../../../../contract/errors.ts';
import type { Peer } from '../../../../contract/fleet.ts';
import { quoteArgument } from '../../../../contract/text.ts';
import { sha256 } from '../../../../platform/ids.ts';
import { freeName, plainName } from '../../../hosts/host-names.ts';
import type { Database } from '../../../store/database.ts';

export type PeerRecord = Pick<Peer, 'name' | 'pairedAt' | 'mayBorrowGpu'>;

type Row = Omit<PeerRecord, 'mayBorrowGpu'> & { mayBorrowGpu: number };

const SELECT = 'SELECT name, paired_at AS pairedAt, may_borrow_gpu AS mayBorrowGpu FROM peers';
const recordOf = (row: Row): PeerRecord => ({ ...row, mayBorrowGpu: row.mayBorrowGpu === 1 });

/** The machines that may use this one. Only the hashes of their tokens are kept. */
export class Peers {
  constructor(private readonly database: Database) {}

  all(): PeerRecord[] {
    return this.database.all<Row>(`${SELECT} ORDER BY rowid`).map(recordOf);
  }

  holderOf(token: string): PeerRecord | undefined {
    const row = this.database.get<Row>(`${SELECT} WHERE token_hash = ?`, sha256(token));
    return row && recordOf(row);
  }

  /** A name is only a claim, so a newcomer never takes over an entry. One that shows its earlier token keeps its own. */
  admit(claimedName: string, earlier?: PeerRecord): { name: string; token: string } {
    const taken = this.all().map(({ name }) => name);
    const name = earlier?.name ?? freeName(plainName(claimedName), (wanted) => taken.includes(wanted));
    const token = randomBytes(32).toString('base64url');
    const sql = `INSERT INTO peers (name, token_hash, paired_at) VALUES (?1, ?2, ?3)
                 ON CONFLICT (name) DO UPDATE SET token_hash = ?2, paired_at = ?3`;
    this.database.run(sql, name, sha256(token), Date.now());
    return { name, token };
  }

  /** Flushed to the disk, so that no power cut brings a token back. */
  remove(name: string): void {
    this.#mustExist(name);
    this.database.durableTransaction(() => this.database.run('DELETE FROM peers WHERE name = ?', name));
  }

  allowBorrowing(name: string, may: boolean): void {
    this.#mustExist(name);
    const sql = 'UPDATE peers SET may_borrow_gpu = ? WHERE name = ?';
    this.database.durableTransaction(() => this.database.run(sql, Number(may), name));
  }

  #mustExist(name: string): void {
    if (this.all().some((peer) => peer.name === name)) return;
    throw new HomeswarmError(
      'not_found',
      `No machine named ${quoteArgument(name)} is paired. \`homeswarm share status\` shows them.`,
      { plain: { text: `${name} is no longer paired.` } },
    );
  }
}
