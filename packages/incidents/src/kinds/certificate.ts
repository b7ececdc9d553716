import { quote } from '@robotswatch/robots';
import type { Certificate } from '../evidence/evidence.ts';
import { reportOf, type Report } from '../incident.ts';
import { UTC } from '../message.ts';
import type { Kind, Source } from './kind.ts';

function expiryReport(detail: Certificate): Report {
  return reportOf({
    effect: `The TLS certificate of ${detail.host} expires on ${UTC.format(detail.validTo)}`,
    cause: `The certificate that ${quote(detail.host)} serves is in the last tenth of its lifetime, and automatic renewal has usually happened by then.`,
    impact:
      'Once it has expired, browsers warn visitors off every page, and crawlers may stop fetching them.',
    fix: 'Fix: renew the certificate, and reload the server. If renewal is automatic, its log says why it failed.',
  });
}

const expiry: Source<Certificate> = {
  detect: ({
    situation: {
      evidence: { certificate },
    },
  }) =>
    certificate?.expiresSoon
      ? [{ severity: 'warning', isStanding: !certificate.wasFresh, detail: certificate }]
      : [],
  report: ([first]) => expiryReport(first!.detail),
  findings([first]) {
    const { effect, fix } = expiryReport(first!.detail);
    return [{ code: 'certificate-expires', severity: 'warning', subject: '', message: `${effect}. ${fix}` }];
  },
};

export const certificate: Kind = {
  name: 'Certificate expires',
  plainly: "The site's security certificate was about to expire",
  onManySites: 'the TLS certificate is about to expire on',
  asAnswer: 'a certificate that is about to expire',
  when: { warning: 'The TLS certificate expires within a week, in the last tenth of its lifetime.' },
  needs: 'pages',
  closes: 'nothing',
  sources: [expiry],
  ending: (_, { situation }) => (situation.evidence.certificate ? 'repaired' : 'no-longer-applies'),
  recovered: ({ site }) => `The TLS certificate of ${site} has been renewed`,
};
