import { Component, type ReactNode } from 'react';
import { type Failure, toFailure } from '../../../engine/base/failure';
import { FailureCard } from './failure-card';

interface Props {
  /** A new value gives the children another try. */
  resetKey?: unknown;
  children: ReactNode;
}

interface State {
  failure?: Failure;
  resetKey?: unknown;
}

export class ErrorBoundary extends Component<Props, State> {
  override state: State = {};

  static getDerivedStateFromError(error: unknown): State {
    return { failure: toFailure(error) };
  }

  static getDerivedStateFromProps({ resetKey }: Props, state: State): State | null {
    return resetKey === state.resetKey ? null : { resetKey, failure: undefined };
  }

  override render(): ReactNode {
    return this.state.failure ? <FailureCard failure={this.state.failure} /> : this.props.children;
  }
}
