// Scrolling through content of any height. "Content" pixels are the rows' own; "track" pixels are the scrollbar's.
import { type RefObject, useCallback, useEffect, useRef, useState } from 'react';

/** Browsers cap an element's height, at about twice this. */
const MAX_TRACK_PIXELS = 8_000_000;
const LINE_PIXELS = 24;

export interface LongScroll {
  /** In content pixels. */
  top: number;
  left: number;
  trackHeight: number;
  onScroll: () => void;
  scrollTo: (top: number, left: number) => void;
}

/** Past the cap, dragging the bar moves in proportion, while the wheel and the keys still move row by row. */
export function useLongScroll(
  ref: RefObject<HTMLElement | null>,
  contentHeight: number,
  viewHeight: number,
): LongScroll {
  const [position, setPosition] = useState({ top: 0, left: 0 });
  const exact = useRef({ top: 0, trackTop: 0 });
  const trackHeight = Math.min(contentHeight, MAX_TRACK_PIXELS);
  const maxTop = Math.max(0, contentHeight - viewHeight);
  const ratio = contentHeight > trackHeight ? maxTop / (trackHeight - viewHeight) : 1;

  const scrollTo = useCallback(
    (wantedTop: number, left: number) => {
      const element = ref.current;
      if (!element) return;
      const top = Math.max(0, Math.min(wantedTop, maxTop));
      element.scrollTo(left, top / ratio);
      exact.current = { top, trackTop: element.scrollTop };
      setPosition({ top, left: element.scrollLeft });
    },
    [ref, maxTop, ratio],
  );

  const onScroll = (): void => {
    const element = ref.current;
    if (!element) return;
    const { scrollTop, scrollLeft, scrollHeight, clientHeight } = element;
    if (scrollTop !== exact.current.trackTop) {
      const isAtEnd = scrollTop >= scrollHeight - clientHeight - 1;
      exact.current = { top: isAtEnd ? maxTop : scrollTop * ratio, trackTop: scrollTop };
    }
    setPosition({ top: exact.current.top, left: scrollLeft });
  };

  useEffect(() => {
    const element = ref.current;
    if (!element || ratio === 1) return undefined;
    const onWheel = (event: WheelEvent): void => {
      if (event.ctrlKey || event.shiftKey) return;
      event.preventDefault();
      const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : LINE_PIXELS;
      scrollTo(exact.current.top + event.deltaY * unit, element.scrollLeft + event.deltaX * unit);
    };
    element.addEventListener('wheel', onWheel, { passive: false });
    return () => element.removeEventListener('wheel', onWheel);
  }, [ref, ratio, scrollTo]);

  return { top: Math.min(position.top, maxTop), left: position.left, trackHeight, onScroll, scrollTo };
}
