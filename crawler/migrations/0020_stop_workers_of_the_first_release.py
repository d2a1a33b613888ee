"""Release 1.0 does not notice a newer database, and would crawl on, losing links and blaming pages.

It reads this column before it claims or stores any page, so under another name its workers stop with an error.
"""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("crawler", "0019_when_a_hosts_wait_began")]

    operations = [migrations.AlterField("crawl", "idle_since", models.DateTimeField(db_column="idle_from", null=True))]
