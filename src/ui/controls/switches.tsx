import type { ReactElement } from 'react';
import { OPTIMISATION_GROUPS, OPTIMISATIONS } from '../../engine/base/optimisations';
import { runWith } from '../state/actions';
import { useApp } from '../state/store';

const NAMES = Object.keys(OPTIMISATIONS);

export function Switches(): ReactElement {
  const disabled = useApp((state) => state.address.disabled);
  const off = disabled.includes('all') ? NAMES : disabled;
  const turn = (name: string, isOn: boolean): void =>
    runWith({ disabled: NAMES.filter((other) => (other === name ? !isOn : off.includes(other))) });
  return (
    <>
      <div className="row">
        <span className="muted">The rows are the same with any of them off.</span>
        <button type="button" className="button compact push" onClick={() => runWith({ disabled: [] })}>
          All on
        </button>
        <button type="button" className="button compact" onClick={() => runWith({ disabled: ['all'] })}>
          All off
        </button>
      </div>
      <div className="switch-groups">
        {Object.entries(OPTIMISATION_GROUPS).map(([title, group]) => (
          <section key={title}>
            <h3>{title}</h3>
            <ul className="switches">
              {Object.entries(group).map(([name, meaning]) => (
                <li key={name}>
                  <label>
                    <input
                      type="checkbox"
                      checked={!off.includes(name)}
                      onChange={(event) => turn(name, event.target.checked)}
                    />
                    <code>{name}</code>
                    <span className="small muted">{meaning}</span>
                  </label>
                </li>
              ))}
            </ul>
          </section>
        ))}
      </div>
    </>
  );
}
