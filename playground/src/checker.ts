// The page's end of `worker.ts`.

import type { Bytes } from "./files";
import type { Questions } from "./requests";
import type { Calls, Reply } from "./worker";

export class Checker {
  private worker: Worker;
  /** Those who wait for a reply, in the order of their calls. */
  private waiting: ((reply: Reply) => void)[] = [];
  private failure: Reply | null = null;

  /** The script comes as bytes, since a browser refuses a worker that its server calls plain text, as some do. */
  constructor(script: Bytes) {
    this.worker = new Worker(URL.createObjectURL(new Blob([script], { type: "text/javascript" })));
    this.worker.addEventListener("message", ({ data }) => this.waiting.shift()?.(data));
    this.worker.addEventListener("error", (event) => {
      const failure = (this.failure = { failure: event.message || "The page's worker could not be loaded." });
      this.waiting.splice(0).forEach((hear) => hear(failure));
    });
  }

  async call<Name extends keyof Calls>(name: Name, ...values: Parameters<Calls[Name]>) {
    this.worker.postMessage({ name, values });
    const reply = this.failure ?? (await new Promise<Reply>((hear) => this.waiting.push(hear)));
    if ("failure" in reply) throw new Refusal(reply.failure);
    return reply.value as Awaited<ReturnType<Calls[Name]>>;
  }

  async ask<About extends keyof Questions>(about: About, path: string, at: number) {
    return (await this.call("ask", about, path, at)) as Questions[About];
  }
}
