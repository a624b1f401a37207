import { type Fields, stringOf } from '../common/json.js';
import type { LoggedEntry, Place, PlacedEntry } from '../common/recorder.js';
import { commandOfCall, folderWithin, type ToolCall } from '../common/tools.js';
import { callOf, finishedCallOf, resultOf, scriptedCommands } from './calls.js';

/** One turn's steps. A command shows up to three times (call, output, item), and they are joined here. */
export class CodexTurn {
  readonly steps: PlacedEntry[] = [];
  /** Commands read out of JavaScript, which count only where the rollout has no record of their running. */
  readonly scripted = new Set<PlacedEntry>();
  readonly #calls = new Map<string, ToolCall>();
  /** Calls that no item has reported yet. */
  readonly #unreported = new Set<ToolCall>();
  readonly #running = new Map<string, ToolCall>();
  /** Calls whose outcome an item gave, which is more exact than what the model was told. */
  readonly #settled = new Set<ToolCall>();

  add(place: Place, entry: LoggedEntry | undefined): void {
    if (entry) this.steps.push({ place, entry });
  }

  addCall(place: Place, item: Fields): void {
    const call = callOf(item);
    if (call.name === 'exec') this.#addScript(place, stringOf(call.input.input));
    else if (call.name === 'write_stdin') {
      // Polling is no command of its own; its output continues the command's.
      const polled = this.#running.get(String(call.input.session_id));
      if (polled) this.#calls.set(place.id, polled);
    } else {
      this.#calls.set(place.id, call);
      this.#unreported.add(call);
      this.add({ ...place, cwd: folderWithin(place.cwd, stringOf(call.input.workdir)) }, { kind: 'call', call });
    }
  }

  addOutput({ id, position }: Place, item: Fields): void {
    const call = this.#calls.get(id);
    if (!call || this.#settled.has(call)) return;
    const { outcome, output, process } = resultOf(item.output);
    const inner = call.name === 'exec_command' && outcome === 'unknown' ? resultOf(output.trim()) : undefined;
    call.outcome = process ? 'unknown' : (inner?.outcome ?? outcome);
    call.endsAt = position;
    call.output = (call.output ?? '') + output;
    if (process) this.#running.set(process, call);
  }

  /** True if the item is a command that no plain call asked for. */
  addFinished(place: Place, item: Fields): boolean {
    if (item.source === 'unified_exec_interaction') return false;
    const finished = finishedCallOf(item);
    const command = commandOfCall(finished);
    const known =
      this.#calls.get(place.id) ?? [...this.#unreported].find((call) => command && commandOfCall(call) === command);
    if (!known) {
      this.#calls.set(place.id, finished);
      this.add({ ...place, cwd: folderWithin(place.cwd, stringOf(item.cwd)) }, { kind: 'call', call: finished });
    }
    const call = Object.assign(known ?? finished, {
      outcome: finished.outcome,
      output: finished.output,
      endsAt: place.position,
    });
    this.#unreported.delete(call);
    this.#settled.add(call);
    return !known && command !== undefined;
  }

  #addScript(place: Place, script: string): void {
    const commands = scriptedCommands(script);
    for (const [index, command] of commands.entries()) {
      const call: ToolCall = { name: 'exec_command', input: { command }, outcome: 'unknown' };
      const step: PlacedEntry = { place: { ...place, id: `${place.id}#${index}` }, entry: { kind: 'call', call } };
      this.steps.push(step);
      this.scripted.add(step);
      // A script has one output, which cannot be shared out among several commands.
      if (commands.length === 1) this.#calls.set(place.id, call);
    }
  }
}
