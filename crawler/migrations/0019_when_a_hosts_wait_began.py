from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("crawler", "0018_what_pages_say_of_places")]

    operations = [
        migrations.AddField(model_name="host", name="timed_at", field=models.FloatField(editable=False, null=True)),
    ]
