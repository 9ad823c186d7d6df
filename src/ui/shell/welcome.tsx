import './welcome.css';
import type { ReactElement, ReactNode } from 'react';
import { Swatch } from '../parts/pictures/legend';
import { openSource, openText } from '../state/actions';
import { forgetRecent } from '../state/recent';
import { identityOf } from '../state/sources';
import { useApp } from '../state/store';
import { SAMPLES } from './samples';
import { FilePicker, FolderPicker, SourceForm } from './source-form';

function Recent(): ReactNode {
  const [recent, opened] = [useApp((state) => state.recent), useApp((state) => state.sources)];
  if (recent.length === 0) return null;
  return (
    <section className="stack" aria-labelledby="recent">
      <div className="row">
        <h3 id="recent">Recent</h3>
        <button type="button" className="link small push" onClick={forgetRecent}>
          Forget these
        </button>
      </div>
      <ul className="recent">
        {recent.map((source) => (
          <li key={identityOf(source)}>
            <button
              type="button"
              className="row"
              title={source.address}
              onClick={() => openSource(opened.find((other) => identityOf(other) === identityOf(source)) ?? source)}
            >
              <strong className="clip">{source.label}</strong>
              <code className="clip small muted">{source.address}</code>
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}

export function Welcome(): ReactElement {
  return (
    <main className="welcome">
      <div className="welcome-body">
        <div className="stack">
          <h1>See what your query reads, and why.</h1>
          <p className="welcome-lead">
            Run SQL on Parquet, ORC, Avro, Arrow, CSV or JSON files, or an Iceberg or Paimon table, of any size. See
            what was skipped, which file gave each value, and where the time went. It all happens in this tab: only the
            bytes needed are fetched, and nothing is uploaded.
          </p>
        </div>
        <section className="drop-zone" aria-label="Open a source">
          <SourceForm isPrimary />
          <div className="row wrap muted">
            Paste a URL, drop a file, folder or saved scan anywhere on this page, or
            <FilePicker label="Choose a file…" />
            <FolderPicker label="Choose a folder…" />
          </div>
        </section>
        <Recent />
        <section className="stack" aria-labelledby="samples">
          <h2 id="samples">Or ask a sample</h2>
          <div className="sample-kinds">
            {Object.entries(SAMPLES).map(([kind, samples]) => (
              <div key={kind} className="stack">
                <h3>{kind}</h3>
                <ul className="stack">
                  {samples.map(({ question, topic, tone, source, sql, view, history }) => (
                    <li key={question}>
                      <button type="button" className="sample" onClick={() => openText(source, sql, view, history)}>
                        <span className="row small muted">
                          <Swatch tone={tone} fill="solid" />
                          {topic}
                        </span>
                        <strong>{question}</strong>
                        <code>{sql}</code>
                      </button>
                    </li>
                  ))}
                </ul>
              </div>
            ))}
          </div>
        </section>
      </div>
    </main>
  );
}
