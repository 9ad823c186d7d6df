import type { FolderInfo, Io } from '../../io/service';

export interface Claim {
  readonly isHeld: boolean;
  release(): Promise<void>;
}

/** The folder that the versions of one source share. The last of them to close closes it. */
export class SharedFolder {
  private readonly claims = new Set<Claim>();

  constructor(
    private readonly io: Io,
    private readonly folder: FolderInfo,
  ) {}

  get isClosed(): boolean {
    return this.claims.size === 0;
  }

  claim(): Claim {
    const claim = {
      isHeld: true,
      release: async (): Promise<void> => {
        claim.isHeld = false;
        if (this.claims.delete(claim) && this.isClosed) await this.io.close(this.folder.id);
      },
    };
    this.claims.add(claim);
    return claim;
  }
}
