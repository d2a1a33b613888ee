from django.urls import include, path

from crawler.curating import learning, progress
from crawler.upkeep.pages import links

app_name = "curate"

of_a_topic = [
    path("learning/", learning.learning_page, name="learning"),
    path("learning/retrain/", learning.start_retraining, name="retrain"),
    path("links/", links, name="links"),
    path("jobs/", progress.job_list, name="jobs"),
]
urlpatterns = [
    path("topics/<slug:slug>/", include(of_a_topic)),
    path("jobs/<int:pk>/", progress.job_page, name="job"),
]
