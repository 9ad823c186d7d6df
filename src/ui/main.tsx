import '@fontsource-variable/inter/wght.css';
import '@fontsource-variable/jetbrains-mono/wght.css';
import './theme.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { ErrorBoundary } from './parts/states/error-boundary';
import { App } from './shell/app';
import { followAddress } from './state/actions';
import { queryClient, warmUpOnIntent } from './state/engine';
import { loadRecent } from './state/recent';
import { applySettings } from './state/settings';

applySettings();
loadRecent();
followAddress();
warmUpOnIntent();

createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <ErrorBoundary>
        <App />
      </ErrorBoundary>
    </QueryClientProvider>
  </StrictMode>,
);
