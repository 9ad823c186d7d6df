import type { ReactElement, ReactNode } from 'react';
import { Button, Dialog, DialogTrigger, Popover } from 'react-aria-components';

interface Props {
  title: string;
  /** What the button adds to its title, where something is set. */
  badge?: string | false;
  width: number;
  isDisabled?: boolean;
  onClose?: () => void;
  /** Mounted only while it is open. */
  children: (close: () => void) => ReactNode;
}

export function Menu({ title, badge, width, isDisabled, onClose, children }: Props): ReactElement {
  return (
    <DialogTrigger onOpenChange={(isOpen) => isOpen || onClose?.()}>
      <Button className={badge ? 'button compact tool is-set' : 'button compact tool'} isDisabled={isDisabled}>
        {badge ? `${title}: ${badge}` : title}
      </Button>
      <Popover className="popover menu" placement="bottom end" style={{ width }}>
        <Dialog className="stack" aria-label={title}>
          {({ close }) => children(close)}
        </Dialog>
      </Popover>
    </DialogTrigger>
  );
}
