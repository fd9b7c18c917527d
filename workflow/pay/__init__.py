"""From the ledger to people's pockets: batches, statements, Prolific studies, and leaving the site."""
