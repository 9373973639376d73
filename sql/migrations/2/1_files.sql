-- With no stamps, the next run reads every photo's tags and every table again.
UPDATE files SET stamp = '';
UPDATE keyword_tables SET stamp = '';
